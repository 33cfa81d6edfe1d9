// Faults in words.
#pragma once

#include "observers/check.hpp"
#include "observers/counts.hpp"

namespace wg::check {

Finding describe(const Fault& fault, const PreparedLaunch& launch);

Finding describe_costly_access(const PreparedLaunch& launch, const Site& site,
                               const SiteCounts& counts);
/// `activity` is the share of lanes that are active, over all instructions.
Finding describe_divergence(const PreparedLaunch& launch, Place place, const SiteCounts& counts,
                            double activity);
Finding describe_doubles(const PreparedLaunch& launch, Place place, std::int64_t operations);
Finding describe_local_memory(const PreparedLaunch& launch, Place place, std::int64_t loads,
                              int bytes);
Finding describe_partial_warp(const PreparedLaunch& launch);

/// For advice in place of `stop`, which ended only the build as written.
std::string only_optimised_message(const Finding& stop);

/// How a result differs from what was expected.
struct Difference {
  std::int64_t count = 0;    ///< of elements
  std::int64_t offset = -1;  ///< this and the next two: of the first number that differs
  double value = 0;
  double expected = 0;
  double largest = 0;
  bool all_zeros = false;
  std::int64_t not_finite = 0;   ///< numbers that are NaN or infinite, and should not be
  std::optional<double> factor;  ///< where all are off by the same one
};

// These take the elements from the report's damage.
Finding describe_unwritten(const Plan& plan, const CheckReport& report,
                           std::span<const std::byte> written);
Finding describe_difference(const Plan& plan, const CheckReport& report,
                            const Difference& difference, const std::string& expected_name);
/// `count` of the result's numbers are NaN or infinite. The first is `value`, at byte `offset`.
Finding describe_not_finite(const Plan& plan, const CheckReport& report, std::int64_t count,
                            std::int64_t offset, double value);
Finding describe_other_form(const Plan& plan, const CheckReport& report, const Buffer& expected,
                            const std::string& expected_name);

/// What `describe` says of one cause.
struct Wording {
  FindingKind kind;
  std::string what;  ///< a sentence with no full stop
  std::string cure;
  std::string cuda_reports;
};

Wording word_bad_access(const Fault& fault, const PreparedLaunch& launch);
Wording word_bad_pointer(const Fault& fault, const PreparedLaunch& launch);
Wording word_past_row(const Fault& fault, const PreparedLaunch& launch);
/// For a load that may get a value from before a copy or a store.
Wording word_old_value(const Fault& fault, const PreparedLaunch& launch);
Wording word_unset_memory(const Fault& fault, const PreparedLaunch& launch);
Wording word_race(const Fault& fault, const PreparedLaunch& launch);
Wording word_stored_twice(const Fault& fault, const PreparedLaunch& launch);

}  // namespace wg::check
