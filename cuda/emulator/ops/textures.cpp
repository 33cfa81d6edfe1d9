#include "emulator/ops/textures.hpp"

#include <fmt/format.h>

#include <cstring>

#include "emulator/ops/locate.hpp"

namespace wg::emu {
namespace {

/// Calls `use(target)` for the lanes of `lanes` that may read `bytes` at their `addresses`, and
/// reports the others.
template <class Use>
void locate_reads(Warp& warp, Op op, const Lanes<U64>& addresses, int bytes, LaneMask lanes,
                  Use use) {
  std::ranges::copy(addresses, warp.lanes<U64>(op.in[0]));
  op.bytes = static_cast<std::uint8_t>(bytes);
  while (lanes != 0) {
    Target target;
    if (locate_together(warp, op, AccessKind::Load, lanes, target)) {
      lanes = 0;
    } else {
      locate_some(warp, op, AccessKind::Load, lanes, target);
    }
    if (target.lanes != 0) use(op, target);
  }
}

void report_misuse(Warp& warp, const Op& op, LaneMask lanes, std::string text,
                   bool crashes_card = true) {
  constexpr int steps = 256;
  RunFault fault = warp.fault(RunFault::Kind::Texture, op.instruction, lanes);
  fault.text = std::move(text);
  fault.is_illegal_address = crashes_card;
  warp.block->budget.spend(steps);
  warp.block->observer->on_fault(fault);
}

/// Calls `use(descriptor, lanes)` for each object that the lanes name. They nearly always name one.
template <class Use>
void for_each_object(Warp& warp, const Op& op, Use use) {
  const U64* objects = warp.lanes<U64>(op.in[object_input]);
  for (LaneMask left = lanes_of_access(warp, op); left != 0;) {
    const int first = std::countr_zero(left);
    LaneMask lanes = 0;
    for (const int lane : LanesOf{left})
      lanes |= objects[lane] == objects[first] ? lane_bits[lane] : 0;
    left &= ~lanes;

    Lanes<U64> addresses;
    addresses.fill(objects[first]);
    locate_reads(warp, op, addresses, 1, lanes, [&](const Op& /*read*/, const Target& target) {
      TextureDescriptor descriptor{.mark = 0};
      if (target.lowest + S64{sizeof descriptor} <= target.window->region->bytes) {
        std::memcpy(&descriptor, target.at(first), sizeof descriptor);
      }
      if (descriptor.is_valid()) return use(descriptor, lanes);
      report_misuse(warp, op, lanes, "uses a value that is no texture or surface object");
    });
  }
}

/// Reads those of the first `count` texels of each footprint that have a weight.
void read_texels(Warp& warp, const Op& op, const TextureDescriptor& texture, LaneMask lanes,
                 const Lanes<Footprint>& footprints, int count,
                 Lanes<std::array<Channels, 8>>& texels) {
  const Channels border = border_texel(texture);
  for (int i = 0; i < count; ++i) {
    Lanes<U64> addresses{};
    LaneMask inside = 0;
    for (const int lane : LanesOf{lanes}) {
      if (footprints[lane].weights[i] == 0) continue;
      addresses[lane] = footprints[lane].addresses[i];
      inside |= addresses[lane] != Footprint::border ? lane_bits[lane] : 0;
      texels[lane][i] = border;
    }
    if (inside == 0) continue;
    locate_reads(warp, op, addresses, texture.texel_bytes(), inside,
                 [&](const Op& read, const Target& target) {
                   for (const int lane : LanesOf{target.lanes}) {
                     texels[lane][i] = stored_texel(texture, target.at(lane));
                   }
                   report_access(warp, read, AccessKind::Load, target);
                 });
  }
}

/// A card gives zeros where the instruction is of the wrong sort for the texture.
bool suits(Warp& warp, const Op& op, const TextureDescriptor& texture, Geometry geometry,
           LaneMask lanes) {
  const bool is_linear = texture.shape == TextureShape::Linear;
  if (is_linear == (geometry == Geometry::Index)) return true;
  report_misuse(warp, op, lanes,
                is_linear
                    ? "reads a texture of plain linear memory, which only `tex1Dfetch` can read"
                    : "calls `tex1Dfetch`, which can read only a texture of plain linear memory",
                false);
  return false;
}

/// `gathered` is the channel that `tex2Dgather` wants, or -1 for any other fetch.
void fetch_texels(Warp& warp, const Op& op, Geometry geometry, int gathered) {
  constexpr int steps = 64;
  Lanes<Channels> results{};
  for_each_object(warp, op, [&](const TextureDescriptor& texture, LaneMask lanes) {
    if (!suits(warp, op, texture, geometry, lanes)) return;
    Lanes<Footprint> footprints;
    for (const int lane : LanesOf{lanes}) {
      std::array<U32, 4> at{};
      for (int k = 0; k < 4; ++k) at[k] = warp.lanes<U32>(op.in[first_coordinate + k])[lane];
      footprints[lane] = gathered < 0 ? footprint_of(texture, geometry, at)
                                      : gathered_footprint(texture, std::bit_cast<float>(at[0]),
                                                           std::bit_cast<float>(at[1]));
    }
    const int count = gathered < 0 && !texture.modes.filters ? 1
                      : geometry == Geometry::Volume         ? 8
                                                             : 4;
    Lanes<std::array<Channels, 8>> texels;
    read_texels(warp, op, texture, lanes, footprints, count, texels);
    for (const int lane : LanesOf{lanes}) {
      if (gathered < 0) results[lane] = filtered(texture, footprints[lane], texels[lane]);
      for (int k = 0; k < 4 && gathered >= 0; ++k) {
        results[lane][k] = unfiltered(texture, texels[lane][k][gathered]);
      }
    }
    warp.block->budget.spend(steps);
  });
  for (int k = 0; k < 4; ++k) {
    U32* out = warp.lanes<U32>(op.out[k]);
    for (int lane = 0; lane < warp_size; ++lane) out[lane] = results[lane][k];
  }
}

template <Geometry Shape, int Gathered = -1>
void fetch(Warp& warp, const Op& op) {
  fetch_texels(warp, op, Shape, Gathered);
}

std::string text_past_edge(AccessKind kind, int axis, S32 coordinate, S64 size) {
  constexpr std::array names{"byte", "row", "slice"};
  return fmt::format("{0} {1} {2} of {3} that has {4} {1}{5}",
                     kind == AccessKind::Load ? "reads" : "writes", names[axis], coordinate,
                     axis == 0 ? "a surface's row" : "a surface", size, size == 1 ? "" : "s");
}

void find_surface_addresses(Warp& warp, const Op& op, Boundary boundary, AccessKind kind) {
  Lanes<U64> addresses{};
  Lanes<U64> guards{};
  for_each_object(warp, op, [&](const TextureDescriptor& surface, LaneMask lanes) {
    const std::array<S64, 3> sizes{S64{surface.width} * surface.texel_bytes(), surface.height,
                                   surface.slices};
    LaneMask trapping = 0;
    std::string cause;
    for (const int lane : LanesOf{lanes}) {
      std::array<S32, 3> at{};
      bool is_inside = true;
      for (int axis = 0; axis < 3 && is_inside; ++axis) {
        const S64 last = sizes[axis] - (axis == 0 ? op.bytes : 1);
        at[axis] = warp.lanes<S32>(op.in[first_coordinate + axis])[lane];
        if (boundary == Boundary::Clamp && last >= 0) {
          at[axis] = static_cast<S32>(std::clamp<S64>(at[axis], 0, last));
        }
        is_inside = at[axis] >= 0 && at[axis] <= last;
        if (is_inside || boundary != Boundary::Trap) continue;
        if (trapping == 0) cause = text_past_edge(kind, axis, at[axis], sizes[axis]);
        trapping |= lane_bits[lane];
      }
      if (!is_inside) continue;
      addresses[lane] = surface.address_of_row(at[1], at[2]) + at[0];
      guards[lane] = ~U64{0};
    }
    if (trapping != 0) report_misuse(warp, op, trapping, cause);
  });
  std::ranges::copy(addresses, warp.lanes<U64>(op.out[0]));
  std::ranges::copy(guards, warp.lanes<U64>(op.out[1]));
}

template <Boundary Mode, AccessKind Kind>
void surface_addresses(Warp& warp, const Op& op) {
  find_surface_addresses(warp, op, Mode, Kind);
}

}  // namespace

Handler fetch_handler(Geometry geometry) {
  using enum Geometry;
  constexpr std::array<Handler, 6> handlers{fetch<Index>,       fetch<Plane>,        fetch<Volume>,
                                            fetch<LayeredLine>, fetch<LayeredPlane>, fetch<Cube>};
  return handlers.at(static_cast<int>(geometry));
}

Handler gather_handler(int channel) {
  using enum Geometry;
  constexpr std::array<Handler, 4> handlers{fetch<Plane, 0>, fetch<Plane, 1>, fetch<Plane, 2>,
                                            fetch<Plane, 3>};
  return handlers.at(channel);
}

Handler surface_address_handler(Boundary boundary, AccessKind kind) {
  using enum Boundary;
  // Only a trap's message tells a load from a store.
  if (boundary == Clamp) return surface_addresses<Clamp, AccessKind::Load>;
  if (boundary == Zero) return surface_addresses<Zero, AccessKind::Load>;
  return kind == AccessKind::Load ? surface_addresses<Trap, AccessKind::Load>
                                  : surface_addresses<Trap, AccessKind::Store>;
}

}  // namespace wg::emu
