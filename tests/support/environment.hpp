#pragma once

#include <cstdlib>

namespace wg {

#ifdef _WIN32
constexpr bool runs_programs = false;
constexpr const char* cache_variable = "LOCALAPPDATA";
#else
constexpr bool runs_programs = true;
constexpr const char* cache_variable = "XDG_CACHE_HOME";
#endif

/// A null `value` removes it.
inline void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value != nullptr ? value : "");
#else
  value != nullptr ? setenv(name, value, 1) : unsetenv(name);
#endif
}

}  // namespace wg
