// A folder laid out as the CUDA Toolkit, whose nvcc is warpglass and whose libraries are its
// runtime.
#pragma once

#include "compile/toolchain/files.hpp"

namespace wg::toolchain {

/// Made on first need. It lasts, since CMake remembers where its compiler is.
fs::path stand_in_toolkit();

}  // namespace wg::toolchain
