// The clang inside Zig, which pip installs with `warpglass[run]`.
#pragma once

#include "compile/toolchain/tools.hpp"

namespace wg::toolchain {

/// Returns whether it is installed. Where the system has no C++ library to build against, the first
/// call builds Zig's own into the cache. Throws `std::runtime_error` if that fails.
bool take_zig(Tools& found);

/// What links a program with `Tools::own_libraries`. It comes after all of the program's own files.
Words own_library_arguments(const Tools& found, bool is_executable);

}  // namespace wg::toolchain
