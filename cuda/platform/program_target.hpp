// The kind of executable that a user's program becomes on this system.
#pragma once

namespace wg {

#ifdef _WIN32
constexpr bool programs_are_for_windows = true;
constexpr const char* program_triple = "x86_64-w64-windows-gnu";
constexpr const char* executable_ending = ".exe";
constexpr const char* runtime_library_name = "libwarpglass_runtime.dll";
#else
constexpr bool programs_are_for_windows = false;
constexpr const char* program_triple = "x86_64-linux-gnu";
constexpr const char* executable_ending = "";
constexpr const char* runtime_library_name = "libwarpglass_runtime.so";
#endif

}  // namespace wg
