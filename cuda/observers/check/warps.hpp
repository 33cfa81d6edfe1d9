// What the checking observers share about warps and their code.
#pragma once

#include <bit>
#include <utility>

#include "emulator/emulator.hpp"

namespace wg::check {

constexpr int first_lane(LaneMask lanes) {
  return std::countr_zero(lanes);
}

constexpr int first_thread(int warp, LaneMask lanes) {
  return warp * warp_size + first_lane(lanes);
}

template <class Action>
void for_each_lane(LaneMask lanes, Action action) {
  for (; lanes != 0; lanes &= lanes - 1) action(first_lane(lanes));
}

inline int warps_of(const PreparedLaunch& launch) {
  return static_cast<int>(divide_up(launch.launch().block.count(), warp_size));
}

inline bool is_result_of(const Plan& plan, const Region& region) {
  return plan.result >= 0 && region.buffer == plan.result;
}

/// For each warp of the running block, the lanes that have used unset or raced memory.
using Suspects = std::vector<LaneMask>;

/// Takes from the front of `ahead` up to and with `last`, or everything where that is null.
inline std::span<const ptx::Instruction> take_through(std::span<const ptx::Instruction>& ahead,
                                                      const ptx::Instruction* last) {
  if (ahead.empty()) return {};
  const int count = last == nullptr ? std::ssize(ahead) : last->id + 1 - ahead.front().id;
  if (count <= 0 || count > std::ssize(ahead)) return {};
  const auto taken = ahead.first(count);
  ahead = ahead.subspan(count);
  return taken;
}

}  // namespace wg::check
