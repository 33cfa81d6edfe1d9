#include "observers/check/local_pointers.hpp"

#include <cstring>

namespace wg::check {

LocalPointers::LocalPointers(const PreparedLaunch& launch, UndefinedValues& values, FaultLog& log)
    : values_(values), log_(log) {
  for (const Region* region : launch.regions()) {
    if (region->space == ptx::Space::Local) arrays_.push_back(region);
  }
  if (!arrays_.empty()) last_shuffled_.resize(warps_of(launch));
}

const Region* LocalPointers::array_of(std::uint64_t bits) const {
  const emu::Address address = emu::Address::of_tagged(bits);
  if (address.area != emu::Area::Local || address.index >= arrays_.size()) return nullptr;
  const Region* array = arrays_[address.index];
  return address.offset >= 0 && address.offset <= array->bytes ? array : nullptr;
}

void LocalPointers::on_block_start(Index3 block) {
  block_ = block;
  shuffled_.clear();
}

void LocalPointers::on_warp_sync(const WarpSync& sync) {
  if (sync.instruction->opcode != "shfl") return;
  for_each_lane(sync.lanes, [&](int lane) {
    const std::uint64_t half = sync.results[lane];
    const std::uint64_t other = std::exchange(last_shuffled_[sync.warp][lane], sync.results[lane]);
    if (sync.sources[lane] == lane) return;
    for (const Region* array : {array_of(half << 32 | other), array_of(other << 32 | half)}) {
      const int thread = sync.warp * warp_size + lane;
      const auto is_known = [&](const Shuffled& one) {
        return one.thread == thread && one.array == array;
      };
      if (array == nullptr || std::ranges::any_of(shuffled_, is_known)) continue;
      shuffled_.push_back(
          {thread,
           array,
           {sync.instruction->place, block_, sync.warp * warp_size + sync.sources[lane]}});
    }
  });
}

void LocalPointers::check_local_access(const Access& access) {
  // The compiler names the local space where it knows that the pointer is the thread's own.
  if (shuffled_.empty() || access.instruction->has("local")) return;
  for (const Shuffled& one : shuffled_) {
    if (one.array == access.region && one.thread / warp_size == access.warp &&
        has_lane(access.lanes, one.thread % warp_size)) {
      log_.add({Cause::ForeignLocal, one.owner, {access.instruction->place, block_, one.thread}});
    }
  }
}

void LocalPointers::on_access(const Access& access) {
  if (access.region->space == ptx::Space::Local) return check_local_access(access);
  constexpr unsigned pointer_bytes = 8;
  const bool loads = access.kind == AccessKind::Load;
  const std::size_t words = access.bytes / pointer_bytes;
  if (words == 0 || (loads && values_.parts_of(access) != words)) return;
  for (std::size_t word = 0; word < words; ++word) {
    LaneMask foreign = 0;
    Fault fault{.cause = Cause::ForeignLocal, .bytes = pointer_bytes};
    for_each_lane(access.lanes, [&](int lane) {
      const std::uint32_t offset = access.offsets[lane] + word * pointer_bytes;
      std::uint64_t bits = 0;
      std::memcpy(&bits, access.memory + offset, sizeof bits);
      if (array_of(bits) == nullptr) return;
      const std::uint64_t key = static_cast<std::uint64_t>(access.region->id) << 32 | offset;
      const Party own{access.instruction->place, block_, access.warp * warp_size + lane};
      if (!loads) owners_[key] = own;
      const auto owner = owners_.find(key);
      if (owner != owners_.end()) {
        if (owner->second.block == block_ && owner->second.thread == own.thread) return;
        if (foreign == 0) fault.party = owner->second;
      } else {
        if (access.region->space != ptx::Space::Global) return;
        if (foreign == 0) fault.party = own;
        fault.cause = Cause::StaleLocal;
      }
      foreign |= 1U << lane;
    });
    if (foreign != 0) values_.spoil(access, word, foreign, fault);
  }
}

}  // namespace wg::check
