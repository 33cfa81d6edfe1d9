#pragma once

#include "core/program.hpp"

namespace wg {

/// Whether the file's own host code calls `cudaFuncSetAttribute` to allow `kernel` more dynamic
/// shared memory than the default.
bool host_code_opts_in(const Program& program, const Signature& kernel);

}  // namespace wg
