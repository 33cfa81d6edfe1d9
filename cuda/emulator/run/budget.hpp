#pragma once

#include "emulator/limits.hpp"
#include "emulator/observer.hpp"

namespace wg::emu {

/// One block's steps, by the rule in limits.hpp.
class Budget {
 public:
  /// A block of a program has no limit, since the program as a whole has one.
  void reset(bool is_limited);

  void spend(std::int64_t steps) { spent_ += steps; }
  std::int64_t spent() const { return spent_; }
  bool is_low() const { return limit_ - spent_ < block_step_allowance / 2; }
  bool is_used_up() const { return spent_ > limit_; }

  /// Most blocks end long before it starts to look at their accesses.
  bool looks_within(std::int64_t steps) const { return spent_ + steps > looks_after_; }
  /// Hears an access to global memory.
  void touch(const Access& access) {
    if (looks_within(0)) earn(access);
  }

 private:
  void earn(const Access& access);

  std::int64_t spent_ = 0;
  std::int64_t limit_ = block_step_allowance;
  std::int64_t looks_after_ = 0;
  ByRegion<std::vector<bool>> touched_;  ///< by sector
};

}  // namespace wg::emu
