// From a warp's addresses to checked offsets in one region.
#pragma once

#include <cstring>

#include "emulator/ops/lanewise.hpp"

namespace wg::emu {

constexpr int first_value = 2;  ///< in `Op::in`

template <class T>
using CellOfElement = std::conditional_t<sizeof(T) == 8, U64, U32>;

template <class T>
CellOfElement<T> read_element(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;  // NOLINT(bugprone-signed-char-misuse): a signed load fills its register's top
}

/// Gives a load of four bytes of type `T` its outputs.
template <class T>
void unpack_pixels(const Warp& warp, const Op& op, const Lanes<U32>& words) {
  for (int k = 0; k < 4; ++k) {
    U32* out = warp.lanes<U32>(op.out[k]);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): as in `read_element`
    for (int lane = 0; lane < warp_size; ++lane) out[lane] = static_cast<T>(words[lane] >> 8 * k);
  }
}

/// The values of a store of four bytes.
inline Lanes<U32> packed_pixels(const Warp& warp, const Op& op) {
  Lanes<U32> words{};
  for (int k = 0; k < 4; ++k) {
    const U32* in = warp.lanes<U32>(op.in[first_value + k]);
    for (int lane = 0; lane < warp_size; ++lane) words[lane] |= (in[lane] & 255) << 8 * k;
  }
  return words;
}

/// The lanes of an access that reach one region.
struct Target {
  alignas(64) Lanes<U32> offsets;  ///< as in `Access`
  const Window* window;
  std::byte* memory;  ///< lane 0's
  LaneMask lanes;     ///< may be none
  LaneMask failed;
  U32 lowest;
  U32 highest;
  std::optional<U32> step;

  std::byte* at(int lane) const { return memory + lane * window->lane_stride + offsets[lane]; }

  void set_window(const Warp& warp, const Window& found) {
    window = &found;
    memory = found.memory + found.lane_stride * warp_size * warp.index;
  }

  /// Makes the offsets of the other lanes repeat that of the first, and finds the range of all.
  void fill_in_absent_lanes() {
    const U32 stand_in = offsets[std::countr_zero(lanes)];
    const LaneMask present = lanes;
    U32 least = ~0U;
    U32 most = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      const U32 own = offsets[lane];
      const U32 offset = offsets[lane] = (present & lane_bits[lane]) != 0 ? own : stand_in;
      least = std::min(least, offset);
      most = std::max(most, offset);
    }
    lowest = least;
    highest = most;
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
  target.fill_in_absent_lanes();
  auto any_bits = static_cast<U32>(window->origin);
  for (int lane = 0; lane < warp_size; ++lane) any_bits |= offsets[lane];
  return (far & lanes) == 0 && S64{target.highest} + op.bytes <= region.bytes &&
         (any_bits & (op.bytes - 1U)) == 0;
}

/// Takes from `left` the lanes that reach the same region as its first, and reports their faults.
[[gnu::noinline]] void locate_some(Warp& warp, const Op& op, AccessKind kind, LaneMask& left,
                                   Target& target);

inline Access access_of(const Warp& warp, const Op& op, AccessKind kind, const Target& target,
                        LaneMask overwritten = 0) {
  return {op.instruction,
          target.window->region,
          kind,
          warp.index,
          target.lanes,
          op.bytes,
          target.offsets.data(),
          target.lowest,
          target.highest,
          target.memory,
          target.window->lane_stride,
          overwritten,
          target.step};
}

inline void announce_store(const Warp& warp, const Op& op, AccessKind kind, const Target& target) {
  const BlockState& block = *warp.block;
  if ((block.wanted & Observer::ComingStores) != 0 &&
      target.window->region->allocation != nullptr) {
    block.observer->on_coming_store(access_of(warp, op, kind, target));
  }
}

/// For `Access::overwritten`, after a store of elements of type `T`.
template <class T>
[[gnu::noinline]] LaneMask overwritten_lanes(const Warp& warp, const Op& op, const Target& target) {
  if ((warp.block->wanted & Observer::Clashes) == 0 || target.window->lane_stride != 0) return 0;
  LaneMask lanes = 0;
  for (int k = 0; k < op.elements; ++k) {
    const auto* in = warp.lanes<CellOfElement<T>>(op.in[first_value + k]);
    for (const int lane : LanesOf{target.lanes}) {
      const T landed = read_element<T>(target.memory + target.offsets[lane] + k * sizeof(T));
      if (landed != static_cast<T>(in[lane])) lanes |= lane_bits[lane];
    }
  }
  return lanes;
}

inline void charge_access(Warp& warp, bool is_private, AccessKind kind) {
  constexpr int private_steps = 12;
  constexpr int steps = 32;
  warp.block->budget.spend(is_private ? private_steps : steps);
  if (kind == AccessKind::Store && !is_private) warp.has_stored = true;
}

/// Tells the observer and the budget of an access that is done.
inline void report_access(Warp& warp, const Op& op, AccessKind kind, const Target& target,
                          LaneMask overwritten = 0) {
  BlockState& block = *warp.block;
  const Window& window = *target.window;
  const Access access = access_of(warp, op, kind, target, overwritten);
  charge_access(warp, window.event != Observer::Accesses, kind);
  if (window.region->space == ptx::Space::Global && window.event != 0) block.budget.touch(access);
  if (op.polls && window.event != Observer::PrivateAccesses) {
    warp.polled += target.lowest + 1;
    block.has_polled_global |= window.region->space == ptx::Space::Global;
  }
  if ((block.wanted & window.event) == 0) return;
  QuietLoads::Bounds& quiet = block.quiet.of(*window.region);
  if (kind != AccessKind::Load) {
    quiet = {};
    block.observer->on_access(access);
  } else if (target.highest + op.bytes <= quiet.bytes) {
    block.observer->on_quiet_loads(access, 1);
  } else {
    block.observer->on_access(access);
    if (window.lane_stride == 0) block.quiet.ask(*block.observer, block.wanted, *window.region);
  }
}

}  // namespace wg::emu
