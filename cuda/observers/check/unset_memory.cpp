#include "observers/check/unset_memory.hpp"

#include <cstring>

namespace wg::check {
namespace {

/// Up to this span, one search of all that a warp reaches is quicker than a test for each lane.
constexpr std::size_t most_searched_bytes = 4096;

}  // namespace

UnsetMemory::UnsetMemory(const PreparedLaunch& launch, bool checks_global, UndefinedValues& values,
                         Suspects& suspects, FaultLog& log)
    : values_(values),
      suspects_(suspects),
      log_(log),
      warps_(warps_of(launch)),
      checks_global_(checks_global) {}

void UnsetMemory::on_block_start(Index3 block) {
  block_ = block;
  for (Written& written : regions_) {
    std::ranges::fill(written.shared, std::byte{0});
    written.local.clear();
  }
}

void UnsetMemory::on_access(const Access& access) {
  const Region& region = *access.region;
  if (region.is_reserved) return;
  const std::size_t end = std::size_t{access.highest} + access.bytes;
  bytes_ = {};
  if (region.space == ptx::Space::Local) {
    std::vector<LaneMask>& local = regions_[region].local;
    local.resize(std::max(local.size(), end * warps_));
    local_ = local;
  } else {
    if (region.space == ptx::Space::Shared) {
      std::vector<std::byte>& shared = regions_[region].shared;
      shared.resize(region.bytes);
      bytes_ = shared;
    } else if (checks_global_) {
      bytes_ = region.allocation->written_marks();
    }
    const std::size_t span = end - access.lowest;
    if (bytes_.empty() ||
        (span <= most_searched_bytes && std::memchr(&bytes_[access.lowest], 0, span) == nullptr)) {
      return;
    }
  }
  if (access.kind != AccessKind::Store) check(access);
  if (access.kind != AccessKind::Load) note_store(access);
}

LaneMask UnsetMemory::unset_lanes(const Access& access, unsigned first, unsigned count) const {
  const auto local = [&](std::size_t at) { return local_[at * warps_ + access.warp]; };
  LaneMask unset = access.lanes;
  for (unsigned byte = first; byte < first + count && unset != 0; ++byte) {
    if (bytes_.empty() && access.lowest == access.highest) {
      unset &= ~local(access.lowest + byte);
      continue;
    }
    for_each_lane(unset, [&](int lane) {
      const std::size_t at = access.offsets[lane] + byte;
      if (bytes_.empty() ? has_lane(local(at), lane) : bytes_[at] != std::byte{0}) {
        unset &= ~(1U << lane);
      }
    });
  }
  return unset;
}

void UnsetMemory::check(const Access& access) {
  const std::size_t parts = access.kind == AccessKind::Load ? values_.parts_of(access) : 0;
  const unsigned bytes = access.bytes / std::max<std::size_t>(parts, 1);
  for (unsigned first = 0; first < access.bytes; first += bytes) {
    const LaneMask unset = unset_lanes(access, first, bytes);
    if (unset == 0) continue;
    const Fault fault{
        .cause = Cause::UnsetMemory,
        .party = {access.instruction->place, block_, first_thread(access.warp, unset), access.kind},
        .region = access.region,
        .offset = access.offsets[first_lane(unset)] + first,
        .bytes = bytes,
        .count = std::popcount(unset)};
    if (parts > 0) {
      values_.spoil(access, first / bytes, unset, fault);
    } else if (!access.instruction->has("exch")) {
      suspects_[access.warp] |= unset;
      log_.add(fault);
    }
  }
}

void UnsetMemory::note_store(const Access& access) {
  const auto note_local = [&](std::size_t offset, LaneMask lanes) {
    for (std::size_t at = offset; at < offset + access.bytes; ++at) {
      local_[at * warps_ + access.warp] |= lanes;
    }
  };
  if (!bytes_.empty()) {
    for_each_lane(access.lanes,
                  [&](int lane) { std::memset(&bytes_[access.offsets[lane]], 1, access.bytes); });
  } else if (access.lowest == access.highest) {
    note_local(access.lowest, access.lanes);
  } else {
    for_each_lane(access.lanes, [&](int lane) { note_local(access.offsets[lane], 1U << lane); });
  }
}

}  // namespace wg::check
