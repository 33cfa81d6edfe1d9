// Runs one launch of a program: its estimate, the emulator and the check.
#pragma once

#include "runtime/device/device.hpp"

namespace wg::runtime {

/// `launch` must be legal. Its arguments are plain bytes.
Work work_of_launch(Device& device, Kernel& kernel, Launch launch, bool is_cooperative);

}  // namespace wg::runtime
