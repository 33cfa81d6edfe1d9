#pragma once

#include "core/program.hpp"

namespace wg {

/// The block that a kernel's shared tile calls for. Each side is an expression of a `//@` line,
/// which names the file's own macros so that it follows their sliders.
struct TileBlock {
  std::vector<std::string> sides;  ///< along x, and y if the tile is 2D
  /// The elements from one block to the next, where a halo makes that less than the block.
  std::vector<std::string> steps;
};

/// Empty unless the kernel fills a `__shared__` array with one element for each thread, as in
/// `tile[threadIdx.y][threadIdx.x] = ...`.
std::optional<TileBlock> block_of_tile(const Program& program, const Signature& kernel, bool is_2d);

}  // namespace wg
