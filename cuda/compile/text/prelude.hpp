// What is put before a program's text, in place of the host's headers.
#pragma once

#include <set>

#include "compile/compile.hpp"

namespace wg {

/// Lines of #define for what the compiler itself defines.
std::string compiler_macros(int version, int arch);
/// Lines of #define for <climits>, <cfloat>, <cmath> and <cstdint>.
std::string standard_macros(int version);

/// Standard types and functions. `names` are the ones
/// that device code uses, "half2" or "std::min": a header is read only where one needs it.
std::string prelude_for(const std::set<std::string>& names);

/// Declares `stamps_symbol`, and the type of `stamp_statement`.
std::string stamp_prelude(int version);

/// A kernel's `__launch_bounds__` overrules a stamped build's limit on registers. From CUDA 12.4 an
/// option prevents that. With an older compiler, the stamped build drops the bounds.
constexpr bool can_override_launch_bounds(int version) {
  return version >= 12040;
}

/// A kernel that starts with this notes where and when each of its blocks runs.
constexpr const char* stamp_statement = "const __wg_stamper __wg_stamp;";

/// `includes`, lines that read CUDA's headers, made so that they leave `int64_t` and its kin alone.
/// Under NVRTC those headers define them as `long long`, where nvcc on Linux has `long`.
std::string with_own_integer_types(const std::string& includes, const std::set<std::string>& names);

}  // namespace wg
