// Which slot of addresses each allocation gets.
#pragma once

#include <deque>
#include <functional>

#include "emulator/address.hpp"
#include "emulator/allocation.hpp"

namespace wg::emu {

/// Gives out the widest slots first. A slot that was given back rests for as long as it can, so
/// that the use of a freed pointer shows.
class SlotPool {
 public:
  /// The start of a slot with room for `bytes`; none if all are in use. It passes over unused slots
  /// for which `is_taken` holds.
  std::optional<Address> take(std::int64_t bytes, MemoryKind kind, ptx::Space space,
                              const std::function<bool(std::uint32_t slot)>& is_taken);
  void give_back(std::uint32_t slot);
  /// Gives out only slots that `other` never has.
  void continue_after(const SlotPool& other) { used_ = other.used_; }

 private:
  struct Resting {
    std::uint32_t slot = 0;
    std::uint64_t since = 0;  ///< as `given_back_` counts
  };

  Address wake(int tier);

  std::array<std::uint32_t, tiers.size()> used_{};
  std::map<int, std::deque<Resting>> resting_;  ///< by tier, the oldest first
  std::uint64_t given_back_ = 0;
};

}  // namespace wg::emu
