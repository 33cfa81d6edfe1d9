#include "analysis/limits.hpp"

#include <algorithm>

#include "kernel/text.hpp"

namespace wg {

std::string refusal(const Shape& shape) {
  if (shape.block.area() > max_threads_a_block) {
    return "A block of " + to_text(shape.block) + " has " + std::to_string(shape.block.area()) +
           " threads, and CUDA allows at most 1024 threads a block.";
  }
  if (shape.shared_bytes > max_shared_bytes) {
    return "A block of " + to_text(shape.block) + " needs " +
           fixed(static_cast<double>(shape.shared_bytes) / 1024, 1) +
           " KiB of shared memory, and CUDA allows 48 KiB a block.";
  }
  if (shape.grid.area() == 0) return "The grid is " + to_text(shape.grid) + ": it has no blocks.";
  if (shape.grid.height > max_grid_height) {
    return "The grid is " + grouped(shape.grid.height) + " blocks high, and CUDA allows 65,535.";
  }
  return {};
}

std::int64_t overhanging_threads(const Shape& shape, Extent size) {
  const Extent span{shape.grid.width * shape.block.width, shape.grid.height * shape.block.height};
  const bool flat = span.height == 1 && span.width >= size.area();
  const Extent used{std::min(span.width, size.width), std::min(span.height, size.height)};
  return span.area() - (flat ? size : used).area();
}

}  // namespace wg
