// From a warp's addresses to checked offsets in one region.
#pragma once

#include "emulator/ops/lanewise.hpp"

namespace wg::emu {

/// The lanes of an access that reach one region.
struct Target {
  alignas(64) Lanes<U32> offsets;  ///< as in `Access`
  const Window* window;
  std::byte* memory;  ///< lane 0's
  LaneMask lanes;     ///< may be none
  LaneMask failed;
  U32 lowest;
  U32 highest;

  std::byte* at(int lane) const { return memory + lane * window->lane_stride + offsets[lane]; }

  void set_window(const Warp& warp, const Window& found) {
    window = &found;
    memory = found.memory + found.lane_stride * warp_size * warp.index;
  }
};

inline LaneMask lanes_of_access(const Warp& warp, const Op& op) {
  return op.is_guarded ? warp.active & warp.mask_of(op.in[1]) : warp.active;
}

inline bool allows(const Region& region, AccessKind kind) {
  return kind == AccessKind::Load ||
         (region.space != ptx::Space::Constant && region.space != ptx::Space::Param);
}

inline Address address_of(const Warp& warp, const Op& op, int lane) {
  if (!op.in_shared_space) return Address::of(warp.lanes<U64>(op.in[0])[lane] + op.displacement);
  return Address::of_shared(warp.lanes<U32>(op.in[0])[lane] + static_cast<U32>(op.displacement),
                            warp.block->shared_shift);
}

/// In all 32 lanes, for an access outside the shared space.
inline bool has_one_address(const Warp& warp, const Op& op) {
  const U64* addresses = warp.lanes<U64>(op.in[0]);
  U64 differences = 0;
  for (int lane = 0; lane < warp_size; ++lane) differences |= addresses[lane] ^ addresses[0];
  return differences == 0;
}

/// The usual case, in vector loops: all `lanes` make a good access to one region. False if not.
inline bool locate_together(const Warp& warp, const Op& op, AccessKind kind, LaneMask lanes,
                            Target& target) {
  const int first = std::countr_zero(lanes);
  const Address address = address_of(warp, op, first);
  const Window* window = warp.block->window_of(address);
  if (window == nullptr || !allows(*window->region, kind)) return false;
  const Region& region = *window->region;
  const S64 first_offset = address.offset - window->origin;

  target.set_window(warp, *window);
  target.lanes = lanes;
  target.failed = 0;
  if (region.space == ptx::Space::Constant && has_one_address(warp, op)) {
    target.lowest = target.highest = static_cast<U32>(first_offset);
    target.offsets.fill(target.lowest);
    return first_offset >= 0 && first_offset + op.bytes <= region.bytes &&
           (first_offset & (op.bytes - 1U)) == 0;
  }

  U32* offsets = target.offsets.data();
  U32 far = 0;
  if (op.in_shared_space) {
    const U32* addresses = warp.lanes<U32>(op.in[0]);
    const U32 base = addresses[first] - static_cast<U32>(first_offset);
    WG_INDEPENDENT_LANES
    for (int lane = 0; lane < warp_size; ++lane) offsets[lane] = addresses[lane] - base;
  } else {
    const U64* addresses = warp.lanes<U64>(op.in[0]);
    const U64 base = addresses[first] - first_offset;
    WG_INDEPENDENT_LANES
    for (int lane = 0; lane < warp_size; ++lane) {
      const U64 offset = addresses[lane] - base;
      offsets[lane] = static_cast<U32>(offset);
      far |= static_cast<U32>(offset >> 32) != 0 ? lane_bits[lane] : 0;
    }
  }
  if (lanes != all_lanes) {
    const auto stand_in = static_cast<U32>(first_offset);
    for (int lane = 0; lane < warp_size; ++lane) {
      offsets[lane] = (lanes & lane_bits[lane]) != 0 ? offsets[lane] : stand_in;
    }
  }

  U32 lowest = ~0U;
  U32 highest = 0;
  auto any_bits = static_cast<U32>(window->origin);
  for (int lane = 0; lane < warp_size; ++lane) {
    lowest = std::min(lowest, offsets[lane]);
    highest = std::max(highest, offsets[lane]);
    any_bits |= offsets[lane];
  }
  target.lowest = lowest;
  target.highest = highest;
  return (far & lanes) == 0 && S64{highest} + op.bytes <= region.bytes &&
         (any_bits & (op.bytes - 1U)) == 0;
}

/// Takes from `left` the lanes that reach the same region as its first, and reports their faults.
[[gnu::noinline]] void locate_some(Warp& warp, const Op& op, AccessKind kind, LaneMask& left,
                                   Target& target);

/// Tells the observer and the budget of an access that is done.
inline void report_access(Warp& warp, const Op& op, AccessKind kind, const Target& target,
                          LaneMask overwritten = 0) {
  constexpr int private_steps = 12;
  constexpr int steps = 32;
  BlockState& block = *warp.block;
  const Window& window = *target.window;
  const Access access{op.instruction,
                      window.region,
                      kind,
                      warp.index,
                      target.lanes,
                      op.bytes,
                      target.offsets.data(),
                      target.lowest,
                      target.highest,
                      target.memory,
                      window.lane_stride,
                      overwritten};
  if (window.event == Observer::Accesses) {
    block.budget.spend(steps);
    if (window.region->space == ptx::Space::Global) block.budget.touch(access);
    if (kind == AccessKind::Store) warp.has_stored = true;
  } else {
    block.budget.spend(private_steps);
  }
  if (op.polls && window.event != Observer::PrivateAccesses) {
    warp.polled += target.lowest + 1;
    block.has_polled_global |= window.region->space == ptx::Space::Global;
  }
  if ((block.wanted & window.event) != 0) block.observer->on_access(access);
}

}  // namespace wg::emu
