// The steps of a build, as nvcc has them. Each throws `BuildFailure`.
#pragma once

#include "compile/toolchain/toolchain.hpp"
#include "compile/toolchain/workshop.hpp"

namespace wg::toolchain {

struct ObjectFile {
  fs::path path;                          ///< in the workshop
  std::optional<DeviceCode> device_code;  ///< none for plain C++, or before a device link
};

/// One for each source, in order. Several are compiled at once.
std::vector<ObjectFile> compile_objects(const Paths& sources, Workshop& workshop);

/// Joins the device code of those of `inputs` that were compiled with -rdc. Where there is none,
/// or `inputs` already have the result, the object has no path.
ObjectFile link_device_code(const Paths& inputs, Workshop& workshop);

/// Links objects and libraries, and returns the executable or shared library, in the workshop.
fs::path link_program(Paths inputs, Workshop& workshop);

}  // namespace wg::toolchain
