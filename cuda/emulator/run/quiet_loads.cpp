#include "emulator/run/quiet_loads.hpp"

#include <utility>

namespace wg::emu {

void LoadTally::tell(Observer& observer) {
  for (; counted != 0; counted &= counted - 1) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(counted));
    const auto step = static_cast<std::uint32_t>(shape[0]);
    std::array<std::uint32_t, warp_size> offsets;
    std::uint32_t highest = 0;
    for (int g = 0; g < group_count; ++g) {
      const auto start = static_cast<std::uint32_t>(g == 0 ? first : first + shape[g]);
      for (int i = 0; i < group_size; ++i) offsets[g * group_size + i] = start + i * step;
      highest = std::max(highest, start + (group_size - 1) * step);
    }
    observer.on_quiet_loads({.instruction = instruction,
                             .region = region,
                             .lanes = ~LaneMask{0},
                             .bytes = bytes,
                             .offsets = offsets.data(),
                             .lowest = first,
                             .highest = highest,
                             .step = step},
                            std::exchange(counts[first], 0));
  }
}

QuietLoads::Bounds& QuietLoads::add(const Region& region) {
  by_region_.resize(std::max<std::size_t>(by_region_.size(), region.id + 1));
  Bounds* bounds = by_region_[region.id] = &bounds_.emplace_back();
  if (region.space == ptx::Space::Shared) shared_.push_back(bounds);
  return *bounds;
}

void QuietLoads::ask(Observer& observer, unsigned wanted, const Region& region) {
  const std::uint32_t bytes = observer.quiet_bytes(region);
  const bool is_each_wanted =
      (wanted & Observer::EachQuietLoad) != 0 && region.allocation != nullptr;
  of(region) = {bytes, may_count_ && !is_each_wanted ? bytes : 0};
}

void QuietLoads::stop_counting() {
  if (!std::exchange(may_count_, false)) return;
  for (Bounds& bounds : bounds_) bounds.counted_bytes = 0;
}

void QuietLoads::end(Observer& observer) {
  for (LoadTally& tally : tallies_) tally.tell(observer);
  std::ranges::fill(bounds_, Bounds{});
  may_count_ = true;
}

}  // namespace wg::emu
