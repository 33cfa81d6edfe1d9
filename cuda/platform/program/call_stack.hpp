// Which line of its own source a program is at. This runs inside the program.
#pragma once

#include <cstdint>

namespace wg {

struct CodePlace {
  std::uint64_t address = 0;  ///< tells apart two calls on one line
  const char* file = "";      ///< without its folder; lasts as long as the process
  int line = 0;               ///< 0 where it is not known
};

/// The innermost call on this thread's stack that is in the user's files, and not in a header of
/// the system's or of CUDA's.
CodePlace current_place();
/// The same, but slower, and safe in a signal handler.
CodePlace current_place_in_handler();

}  // namespace wg
