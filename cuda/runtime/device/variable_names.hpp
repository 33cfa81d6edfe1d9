#pragma once

#include <string>
#include <string_view>

#include "runtime/program_run.hpp"

namespace wg::runtime {

/// "d_out" where the call at `site` in the file `text` is `cudaMalloc((void**)&d_out, bytes)`.
/// Empty where that line does not show the call, as when a macro or a library makes it.
std::string variable_allocated_at(const CallSite& site, std::string_view text);

/// "h_in" where that argument of the call at `site`, from 0, is `h_in + offset`, `&h_in[0]` or
/// `(void*)h_in.data()`. Empty where that line does not show the call.
std::string array_passed_at(const CallSite& site, std::string_view text, int argument);

}  // namespace wg::runtime
