// One launch under every checking observer, on as many threads as give the same findings.
#pragma once

#include "observers/check.hpp"

namespace wg::check {

/// Looking at each lane costs many times what the emulator does, and an endless loop must not wait
/// for that. So a first run looks at only this many accesses in each block.
constexpr std::int64_t first_run_checks = 1 << 18;

struct CheckRun {
  std::int64_t checks_per_block = INT64_MAX;
  /// If there are any, only these blocks run, and the memory is put back afterwards.
  std::span<const Index3> sample;

  CheckReport report;  ///< each launch adds to it
  bool has_left_out = false;
  /// A store to the result was refused, so its gaps need no fault of their own.
  bool has_lost_stores = false;
};

void run_checked(const PreparedLaunch& launch, const CheckOptions& options, CheckRun& run);

}  // namespace wg::check
