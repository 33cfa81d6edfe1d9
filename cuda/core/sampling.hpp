// Which blocks of a grid stand for the rest.
#pragma once

#include <algorithm>
#include <numbers>
#include <numeric>
#include <vector>

#include "core/geometry.hpp"

namespace wg {

/// The nth of `count` items in an order that spreads any first few evenly, for fair samples.
class ScatteredOrder {
 public:
  explicit ScatteredOrder(std::int64_t count)
      : count_(std::max<std::int64_t>(count, 1)),
        stride_(static_cast<std::int64_t>(static_cast<double>(count_) / std::numbers::phi)) {
    while (std::gcd(stride_, count_) != 1) ++stride_;
  }
  std::int64_t operator[](std::int64_t n) const {
    return static_cast<std::int64_t>(__int128_t{n} * stride_ % count_);
  }

 private:
  std::int64_t count_;
  std::int64_t stride_;
};

/// The middle block first; then the corners, the middle of each edge, and the last block but one
/// each way, since a guard may leave the last nothing to do.
inline std::vector<Index3> edge_blocks(Dim3 grid) {
  std::vector<Index3> blocks;
  const auto add = [&](Index3 block) {
    if (std::ranges::find(blocks, block) == blocks.end()) blocks.push_back(block);
  };
  for (const int z : {grid.z / 2, 0, grid.z - 1}) {
    for (const int y : {grid.y / 2, 0, grid.y - 1}) {
      for (const int x : {grid.x / 2, 0, grid.x - 1}) add({x, y, z});
    }
  }
  add({std::max(grid.x - 2, 0), std::max(grid.y - 2, 0), grid.z - 1});
  return blocks;
}

/// The edge blocks, and then those of the first `count` of a scattered order that are no edge.
inline std::vector<Index3> edges_and_spread(Dim3 grid, std::int64_t count) {
  const std::vector<Index3> edges = edge_blocks(grid);
  std::vector<Index3> blocks = edges;
  const ScatteredOrder order(grid.count());
  for (std::int64_t n = 0; n < std::min(count, grid.count()); ++n) {
    const Index3 block = grid.place_of(order[n]);
    if (std::ranges::find(edges, block) == edges.end()) blocks.push_back(block);
  }
  return blocks;
}

}  // namespace wg
