#include "observers/check/unset_memory.hpp"

#include <cstring>

namespace wg::check {
namespace {

/// Up to this span, one search of all that a warp reaches is quicker than a test for each lane.
constexpr std::size_t most_searched_bytes = 4096;

std::size_t set_bytes_at_start(std::span<const std::byte> marks) {
  const void* unset = marks.empty() ? nullptr : std::memchr(marks.data(), 0, marks.size());
  return unset == nullptr ? marks.size() : static_cast<const std::byte*>(unset) - marks.data();
}

/// Most runs are one word, for which a call would cost more than the work.
void set_marks(std::byte* marks, std::size_t count) {
  count == 4 ? std::memset(marks, 1, 4) : std::memset(marks, 1, count);
}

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
  std::ranges::fill(set_ends_, 0);
  for (Written& written : regions_) {
    std::ranges::fill(written.shared, std::byte{0});
    written.local.clear();
  }
}

void UnsetMemory::on_access(const Access& access) {
  const std::size_t id = access.region->id;
  if (id >= set_ends_.size() || access.highest + access.bytes > set_ends_[id]) look_at(access);
}

void UnsetMemory::look_at(const Access& access) {
  const Region& region = *access.region;
  if (region.is_reserved) return;
  set_ends_.resize(std::max<std::size_t>(set_ends_.size(), region.id + 1));
  std::uint32_t& set_end = set_ends_[region.id];
  const std::size_t end = std::size_t{access.highest} + access.bytes;
  bytes_ = {};
  if (region.space == ptx::Space::Local) {
    std::vector<LaneMask>& local = regions_[region].local;
    local.resize(std::max(local.size(), end * warps_));
    local_ = local;
  } else {
    if (region.space == ptx::Space::Shared) {
      Written& written = regions_[region];
      written.shared.resize(region.bytes);
      bytes_ = written.shared;
      if (access.kind != AccessKind::Store) {
        set_end += set_bytes_at_start(bytes_.subspan(set_end));
      }
    } else if (checks_global_) {
      std::optional<std::span<std::byte>>& marks = global_[region];
      if (!marks) marks = region.allocation->written_marks();
      bytes_ = *marks;
      // The kernel may free its heap, and get the same region again.
      if (region.allocation->kind != MemoryKind::KernelHeap) {
        set_end = region.allocation->written_prefix();
      }
    }
    if (bytes_.empty() || (access.kind != AccessKind::Store && is_all_set(access))) return;
  }
  if (access.kind != AccessKind::Store) check(access);
  if (access.kind != AccessKind::Load) note_store(access);
}

bool UnsetMemory::is_all_set(const Access& access) const {
  const auto is_set = [&](std::size_t first, std::size_t count) {
    return set_bytes_at_start(bytes_.subspan(first, count)) == count;
  };
  const std::size_t span = std::size_t{access.highest} + access.bytes - access.lowest;
  if (span <= most_searched_bytes && is_set(access.lowest, span)) return true;
  bool are_set = access.step == access.bytes;
  if (are_set) {
    for_each_run(access, [&](int first, int count) {
      are_set &= is_set(access.offsets[first], count * access.bytes);
    });
  }
  return are_set;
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
    if (on_unset_update && access.kind == AccessKind::Atomic &&
        access.region->space == ptx::Space::Global) {
      on_unset_update();
    }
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
    for_each_run(access, [&](int first, int count) {
      set_marks(&bytes_[access.offsets[first]], count * access.bytes);
    });
  } else if (access.lowest == access.highest) {
    note_local(access.lowest, access.lanes);
  } else {
    for_each_lane(access.lanes, [&](int lane) { note_local(access.offsets[lane], 1U << lane); });
  }
}

}  // namespace wg::check
