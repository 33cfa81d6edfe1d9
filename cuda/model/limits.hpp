#pragma once

#include <string>

#include "core/plan.hpp"
#include "model/card.hpp"

namespace wg {

constexpr int max_threads_a_block = 1024;
constexpr int max_block_depth = 64;
constexpr std::int64_t default_shared_bytes = std::int64_t{48} * 1024;  ///< per block
constexpr int max_grid_height = 65535;                                  ///< and depth

/// Why CUDA would refuse the launch, in words; empty where it is legal. `bound` is the kernel's
/// `__launch_bounds__`, or 0. `opted_in` is the card whose shared memory the kernel has opted in
/// to, if any.
std::string refusal(const Launch& launch, const KernelResources& resources, int bound = 0,
                    const Card* opted_in = nullptr);

/// Why `card` cannot run all the blocks of `launch` at once, as `grid.sync()` needs; or empty.
std::string cooperative_refusal(const Launch& launch, const KernelResources& resources,
                                const Card& card);

}  // namespace wg
