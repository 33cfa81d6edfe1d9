// The ops behind the tensor cores' instructions.
#pragma once

#include "emulator/code.hpp"

namespace wg::emu {

/// What a tensor core multiplies.
enum class TileElement : std::uint8_t { Half, Brain, Tf32, Signed8, Unsigned8, Double };

/// One product D = A B + C, where D has 16 rows and 8 columns; or 8 rows for doubles.
struct TileProduct {
  TileElement left = TileElement::Half;
  TileElement right = TileElement::Half;
  bool sums_halves = false;  ///< C and D hold halves, two to a register
  bool saturates = false;    ///< a sum of integers stops at the ends of its range
};

/// Its inputs are four registers of A, two of B and then those of C, laid out as `mma.sync` has
/// them. Its outputs are those of D. Doubles use only the first register of A and of B.
Handler tile_product_handler(const TileProduct& product);

/// Transposes the 8x8 matrix of 16-bit elements that one register holds across the warp.
void transpose_tile(Warp& warp, const Op& op);

/// Gives each lane the wide value of the lane that its second input names.
void read_other_lane(Warp& warp, const Op& op);

/// Tells the observer that this instruction needs all 32 lanes, and orders their accesses.
void meet_whole_warp(Warp& warp, const Op& op);

}  // namespace wg::emu
