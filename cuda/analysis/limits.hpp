#pragma once

#include <string>

#include "kernel/launch.hpp"

namespace wg {

constexpr int max_threads_a_block = 1024;
constexpr std::size_t max_shared_bytes = std::size_t{48} * 1024;
constexpr int max_grid_height = 65535;

/// Why CUDA would refuse the launch, in words; empty where it is legal.
std::string refusal(const Shape& shape);

/// The threads that hang over the image, where each thread starts at a pixel of its own.
std::int64_t overhanging_threads(const Shape& shape, Extent size);

}  // namespace wg
