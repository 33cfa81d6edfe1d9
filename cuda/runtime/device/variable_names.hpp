#pragma once

#include <string>
#include <string_view>

#include "runtime/program_run.hpp"

namespace wg::runtime {

/// "d_out" where the call at `site` in the file `text` is `cudaMalloc((void**)&d_out, bytes)`.
/// Empty where that line does not show the call, as when a macro or a library makes it.
std::string variable_allocated_at(const CallSite& site, std::string_view text);

}  // namespace wg::runtime
