#include "model/requests.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace wg {
namespace {

constexpr unsigned wavefront_bytes = bank_count * bank_bytes;

using OffsetStorage = std::array<std::uint32_t, warp_size>;

std::span<std::uint32_t> sorted_offsets(LaneMask lanes, LaneOffsets offsets,
                                        OffsetStorage& storage) {
  auto* end = storage.begin();
  for (; lanes != 0; lanes &= lanes - 1) *end++ = offsets[std::countr_zero(lanes)];
  if (!std::is_sorted(storage.begin(), end)) std::sort(storage.begin(), end);
  return {storage.begin(), end};
}

/// Lanes with one address share a load or a store. At an atomic they take turns, and each turn
/// costs its own sectors.
Cost sectors(std::span<const std::uint32_t> sorted, unsigned bytes, bool take_turns) {
  std::array<unsigned, warp_size> bytes_in_turn{};
  Cost cost;
  int turn = 0;
  int turns_in_sector = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    turn = i > 0 && sorted[i] == sorted[i - 1] ? turn + 1 : 0;
    if (turn > 0 && !take_turns) continue;
    if (i > 0 && sorted[i] / sector_bytes != sorted[i - 1] / sector_bytes) turns_in_sector = 0;
    if (turn == turns_in_sector) {
      ++turns_in_sector;
      ++cost.actual;
    }
    if (bytes_in_turn[turn] % sector_bytes == 0) ++cost.least;
    bytes_in_turn[turn] += bytes;
  }
  return cost;
}

/// Different words of one bank take turns. Lanes that want the same word share it, or else queue.
int deepest_bank(LaneMask lanes, LaneOffsets offsets, bool share_words) {
  std::array<std::uint8_t, bank_count> turns{};
  if (!share_words) {
    for (; lanes != 0; lanes &= lanes - 1) {
      ++turns[offsets[std::countr_zero(lanes)] / bank_bytes % bank_count];
    }
  }
  std::array<std::array<std::uint32_t, warp_size>, bank_count> words;
  for (; lanes != 0; lanes &= lanes - 1) {
    const std::uint32_t word = offsets[std::countr_zero(lanes)] / bank_bytes;
    std::uint8_t& count = turns[word % bank_count];
    std::uint32_t* queue = words[word % bank_count].data();
    if (std::find(queue, queue + count, word) == queue + count) queue[count++] = word;
  }
  std::uint8_t deepest = 0;
  for (const std::uint8_t count : turns) deepest = std::max(deepest, count);
  return deepest;
}

bool lanes_pair_up(LaneMask lanes, LaneOffsets offsets, int distance) {
  for (int lane = 0; lane < warp_size; ++lane) {
    const int other = lane ^ distance;
    if (has_lane(lanes, lane) && has_lane(lanes, other) && offsets[lane] != offsets[other]) {
      return false;
    }
  }
  return true;
}

/// A wavefront carries 128 bytes, so 8-byte accesses go by half warps and 16-byte ones by quarters.
/// Loads go twice as wide where neighbouring lanes want the same bytes.
Cost wavefronts(RequestKind kind, LaneMask lanes, unsigned bytes, LaneOffsets offsets) {
  int group = static_cast<int>(wavefront_bytes / std::max(bytes, bank_bytes));
  if (kind == RequestKind::SharedLoad && group < warp_size &&
      (lanes_pair_up(lanes, offsets, 1) || lanes_pair_up(lanes, offsets, 2))) {
    group *= 2;
  }
  Cost cost;
  for (int first = 0; first < warp_size; first += group) {
    const LaneMask members = lanes & ~LaneMask{0} >> (warp_size - group) << first;
    if (members == 0) continue;
    cost.actual += deepest_bank(members, offsets, kind != RequestKind::SharedAtomic);
    ++cost.least;
  }
  return cost;
}

}  // namespace

Cost cost_of(RequestKind kind, LaneMask lanes, unsigned bytes, LaneOffsets offsets) {
  if (lanes == 0) return {};
  if (kind != RequestKind::Global && kind != RequestKind::GlobalAtomic) {
    return wavefronts(kind, lanes, bytes, offsets);
  }
  OffsetStorage storage;
  const auto sorted = sorted_offsets(lanes, offsets, storage);
  // A warp's atomics on a single address are combined into one.
  return sectors(sorted, bytes,
                 kind == RequestKind::GlobalAtomic && sorted.front() != sorted.back());
}

}  // namespace wg
