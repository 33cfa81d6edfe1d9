// The ops that read textures, and read and write surfaces.
#pragma once

#include "emulator/code.hpp"
#include "emulator/ops/texels.hpp"

namespace wg::emu {

// These ops start with the same inputs: a wide register that they may use for addresses, the
// guard, and the texture or surface object. The coordinates come next.
constexpr int object_input = 2;
constexpr int first_coordinate = 3;

/// Its coordinates are those of `footprint_of`, and its outputs are the four channels.
Handler fetch_handler(Geometry geometry);
/// Its coordinates are x and y, and its outputs are that `channel` of four texels.
Handler gather_handler(int channel);

/// What an access past a surface's edge does. These are CUDA's `cudaBoundaryMode`s.
enum class Boundary : std::uint8_t { Trap, Clamp, Zero };

/// Its coordinates are the byte in the row, the row and the slice. Its wide outputs are the
/// address and the guard for an ordinary load or store of `Op::bytes`.
Handler surface_address_handler(Boundary boundary, AccessKind kind);

}  // namespace wg::emu
