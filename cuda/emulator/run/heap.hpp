// `malloc` and `free` in a kernel, whose arguments are the inputs of the path's segment.
#pragma once

#include "emulator/run/launch_state.hpp"

namespace wg::emu {

/// A lane gets a null pointer if the heap is full.
void allocate_on_heap(const LaunchState& launch, Warp& warp, const Path& path);
void free_on_heap(const LaunchState& launch, Warp& warp, const Path& path);

}  // namespace wg::emu
