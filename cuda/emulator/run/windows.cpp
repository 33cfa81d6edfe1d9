#include "emulator/run/windows.hpp"

#include "emulator/run/warp.hpp"

namespace wg::emu {

Window RegionTable::window_onto(Region region, std::byte* bytes) {
  const ptx::Space space = region.space;
  const bool is_private = space == ptx::Space::Local || space == ptx::Space::Constant;
  region.id = static_cast<int>(regions_.size());
  const Region& kept = regions_.emplace_back(std::move(region));
  return {.region = &kept,
          .memory = bytes,
          .event = space == ptx::Space::Param ? 0U
                   : is_private               ? Observer::PrivateAccesses
                                              : Observer::Accesses,
          .origin = kept.start};
}

Window RegionTable::add(Region region, std::byte* bytes) {
  const std::scoped_lock lock(mutex_);
  return window_onto(std::move(region), bytes);
}

RegionTable::Reached& RegionTable::reach(Allocation& allocation) {
  Reached& reached = reached_[allocation.address];
  if (reached.serial == allocation.serial) return reached;
  memory_.note_use(allocation);
  // A kernel that allocates and frees in a loop gets the same regions again and again.
  const bool is_alike = reached.window.region != nullptr && reached.origin == allocation.origin &&
                        reached.window.region->bytes == allocation.region.bytes;
  if (!is_alike) reached.window = window_onto(allocation.region, nullptr);
  reached.window.memory = allocation.bytes.data();
  reached.window.is_freed = allocation.is_freed;
  reached.window.origin = Address::of(allocation.address).offset;
  reached.serial = allocation.serial;
  reached.origin = allocation.origin;
  return reached;
}

const Window* RegionTable::reach(std::uint64_t pointer) {
  const std::scoped_lock lock(mutex_);
  Allocation* allocation = memory_.find(pointer);
  if (allocation == nullptr) return nullptr;
  const Window& own = reach(*allocation).window;
  if (Address::of(pointer).has_slot()) return &own;
  const std::uint64_t start = memory_.start_of(pointer);
  if (start == allocation->address) return &own;
  const auto [alias, is_new] = aliases_.try_emplace(start, own);
  if (is_new) alias->second.origin = static_cast<std::int64_t>(start);
  return &alias->second;
}

void RegionTable::free(Allocation& allocation) {
  const std::scoped_lock lock(mutex_);
  reach(allocation).window.is_freed = true;
  memory_.free(allocation);
}

std::vector<const Region*> RegionTable::regions() {
  const std::scoped_lock lock(mutex_);
  std::vector<const Region*> all;
  all.reserve(regions_.size());
  for (const Region& region : regions_) all.push_back(&region);
  return all;
}

const Window* BlockState::reach(const Address& address) const {
  if (!address.has_slot()) {
    for (const Window* window : recent_on_host_) {
      if (window != nullptr && address.offset >= window->origin &&
          address.offset < window->origin + window->region->bytes) {
        return window;
      }
    }
  }
  const Window* window = regions->reach(address.bits());
  if (window == nullptr || window->is_freed) return nullptr;
  if (address.has_slot()) {
    recent_[place_of(address)] = {address.index, window};
  } else {
    std::shift_right(recent_on_host_.begin(), recent_on_host_.end(), 1);
    recent_on_host_[0] = window;
  }
  return window;
}

}  // namespace wg::emu
