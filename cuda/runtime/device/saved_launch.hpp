#pragma once

#include <stop_token>

#include "emulator/device_memory.hpp"

namespace wg::runtime {

/// What a launch's argument points to; 0 where it is not the size of a pointer.
std::uint64_t address_in(const Argument& argument);

/// A program's launch as a plan that stands by itself. Its buffers are the allocations that the
/// kernel is given or uses, as they are in `memory`, and its result is one that the kernel writes.
Plan save_launch(const Plan& plan, const DeviceMemory& memory, const std::stop_token& stop);

}  // namespace wg::runtime
