#include "emulator/memory/slot_pool.hpp"

namespace wg::emu {
namespace {

/// A slot is used again after this many others were given back, or when nothing else is left.
constexpr std::uint64_t rest_length = 16'384;

/// Indices in `tiers`, the best first.
std::span<const int> tiers_for(MemoryKind kind, ptx::Space space) {
  // Pages that lie far apart each cost a page table, so small pinned allocations are kept close.
  static constexpr std::array host_visible{0, 1, 2, 3};
  static constexpr std::array device{4, 5, 6, 7};
  static constexpr std::array heap{6, 7, 5, 4};
  static constexpr std::array variables{8, 9, 5};
  static constexpr std::array constants{10, 11};
  if (kind == MemoryKind::Pinned || kind == MemoryKind::Managed) return host_visible;
  if (kind == MemoryKind::KernelHeap) return heap;
  if (kind != MemoryKind::Variable) return device;
  return space == ptx::Space::Constant ? std::span<const int>(constants) : variables;
}

bool has_room(const Tier& tier, std::int64_t bytes) {
  return bytes < std::int64_t{1} << (tier.slot_shift - 1);
}

std::uint32_t slot_count(const Tier& tier) {
  return std::uint32_t{tier.tebibytes} << (tebibyte_shift - tier.slot_shift);
}

std::uint32_t nth_slot(const Tier& tier, std::uint64_t nth) {
  const std::uint64_t first = std::uint64_t{tier.first_tebibyte} << tebibyte_shift;
  return Address::of(first + (nth << tier.slot_shift)).index;
}

}  // namespace

std::optional<Address> SlotPool::take(std::int64_t bytes, MemoryKind kind, ptx::Space space,
                                      const std::function<bool(std::uint32_t)>& is_taken) {
  std::optional<int> last_resort;
  for (const int index : tiers_for(kind, space)) {
    const Tier& tier = tiers[index];
    if (!has_room(tier, bytes)) continue;
    if (const auto resting = resting_.find(index); resting != resting_.end()) {
      if (given_back_ - resting->second.front().since >= rest_length) return wake(index);
      last_resort = last_resort.value_or(index);
    }
    while (used_[index] < slot_count(tier)) {
      const std::uint32_t slot = nth_slot(tier, used_[index]++);
      if (!is_taken(slot)) return Address{tier.area, slot};
    }
  }
  return last_resort ? std::optional(wake(*last_resort)) : std::nullopt;
}

Address SlotPool::wake(int tier) {
  std::deque<Resting>& resting = resting_.at(tier);
  const Address address{tiers[tier].area, resting.front().slot};
  resting.pop_front();
  if (resting.empty()) resting_.erase(tier);
  return address;
}

void SlotPool::give_back(std::uint32_t slot) {
  const std::uint8_t first = tier_of_tebibyte[slot >> slot_number_shift].first_tebibyte;
  const auto tier = std::ranges::find(tiers, first, &Tier::first_tebibyte) - tiers.begin();
  resting_[static_cast<int>(tier)].push_back({slot, ++given_back_});
}

}  // namespace wg::emu
