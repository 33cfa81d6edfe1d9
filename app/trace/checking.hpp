// A job's faults: from both builds of its kernel, and against what it should give.
#pragma once

#include <array>

#include "drawing/palette.hpp"
#include "trace/comparison.hpp"

namespace wg {

struct DamageKind {
  Damage damage;
  const char* name;
  Texel colour;
};

inline constexpr std::array<DamageKind, 4> damage_kinds{
    {{Damage::Unwritten, "unwritten", palette::purple},
     {Damage::Overwritten, "overwritten", palette::yellow},
     {Damage::Raced, "from raced or unset memory", palette::crimson},
     {Damage::Wrong, "not as expected", palette::vermilion}}};

/// Elements of each of `damage_kinds`.
using DamageCounts = std::array<std::int64_t, damage_kinds.size()>;

struct Checked {
  JobPtr job;
  std::vector<Finding> faults;
  std::vector<Finding> advice;
  DamageCounts damage{};
  /// The emulator's result with the damage marked; empty where there is none.
  std::vector<Texel> pixels;
  ResultDifferencePtr difference;  ///< set where the result is wrong
  std::string expected;            ///< what the result was held to, if anything
  bool is_whole = false;           ///< or else the as-written build is still to come
  /// Set where it has no fault at its own size, and was checked at this one too. Any faults are
  /// then of this size.
  std::optional<Extent> other_size;
  std::optional<Coverage> coverage;  ///< set where the as-written build ran on only some blocks
};

/// Checks the optimised build, publishes that, and goes on to the as-written one. Throws
/// `KernelError`.
void check_job(const JobPtr& job, const Expectation& expected,
               const std::function<void(Checked)>& publish, const RunControl& control = {});

/// A `compile` fault for each error, or a `timeout` where the compiler took too long.
std::vector<Finding> findings_of(const KernelError& error);

}  // namespace wg
