// From device units to PTX.
#pragma once

#include "compile/toolchain/device_unit.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "compile/toolchain/workshop.hpp"

namespace wg::toolchain {

/// The version of PTX that is asked of clang. NVRTC 12.1 reads it.
constexpr const char* ptx_feature = "+ptx81";

/// "sm_90". Code for a card that is newer than the emulator knows is built for that one.
std::string gpu_name(const Workshop& workshop);

/// Joins the units into one program. Throws `BuildFailure`.
DeviceCode finish_device_code(const std::vector<DeviceUnit>& units, Workshop& workshop);

}  // namespace wg::toolchain
