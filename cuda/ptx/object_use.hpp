// A texture or surface object is only a number in a kernel's signature. Its use tells the rest.
#pragma once

#include "ptx/analysis.hpp"
#include "ptx/kernel_code.hpp"

namespace wg::ptx {

/// `object` stands for what `parameter` points to. None where that is no texture or surface.
std::optional<ObjectUse> object_use(const KernelCode& code, int object, const Parameter& parameter);

}  // namespace wg::ptx
