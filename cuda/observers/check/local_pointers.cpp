#include "observers/check/local_pointers.hpp"

#include <cstring>

namespace wg::check {

LocalPointers::LocalPointers(const PreparedLaunch& launch, UndefinedValues& values)
    : values_(values) {
  for (const Region* region : launch.regions()) {
    local_arrays_ += region->space == ptx::Space::Local ? 1 : 0;
  }
}

bool LocalPointers::is_local_pointer(const std::byte* word) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, word, sizeof bits);
  const emu::Address address = emu::Address::of_tagged(bits);
  return address.area == emu::Area::Local && address.index < local_arrays_ && address.offset >= 0 &&
         address.offset <= max_local_bytes;
}

void LocalPointers::on_access(const Access& access) {
  constexpr unsigned pointer_bytes = 8;
  const bool loads = access.kind == AccessKind::Load;
  const std::size_t words = access.bytes / pointer_bytes;
  if (words == 0 || (loads && (owners_.empty() || values_.parts_of(access) != words))) return;
  for (std::size_t word = 0; word < words; ++word) {
    LaneMask foreign = 0;
    Fault fault{.cause = Cause::ForeignLocal, .bytes = pointer_bytes};
    for_each_lane(access.lanes, [&](int lane) {
      const std::uint32_t offset = access.offsets[lane] + word * pointer_bytes;
      if (!is_local_pointer(access.memory + offset)) return;
      const std::uint64_t key = static_cast<std::uint64_t>(access.region->id) << 32 | offset;
      const Party own{access.instruction->place, block_, access.warp * warp_size + lane};
      if (!loads) owners_[key] = own;
      const auto owner = owners_.find(key);
      if (owner == owners_.end() ||
          (owner->second.block == block_ && owner->second.thread == own.thread)) {
        return;
      }
      if (foreign == 0) fault.party = owner->second;
      foreign |= 1U << lane;
    });
    if (foreign != 0) values_.spoil(access, word, foreign, fault);
  }
}

}  // namespace wg::check
