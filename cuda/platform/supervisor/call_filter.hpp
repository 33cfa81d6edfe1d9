// Which system calls a confined program may make, as a seccomp filter.
#pragma once

#include <span>

namespace wg {

/// A call that stops the program until the supervisor has looked at it.
struct WatchedCall {
  enum class Kind {
    Look,         ///< uses a path without changing the file
    Open,         ///< its flags follow the path
    Overwrite,    ///< replaces what is in a file
    Change,       ///< changes a part of a file
    List,         ///< lists a folder
    SetMode,      ///< the mode follows the path or the descriptor
    SetTimes,     ///< the times follow the path
    UseProcess,   ///< its first argument is a process or a thread, or 0 for itself
    SignalGroup,  ///< likewise, or minus a process group
  };
  const char* name;
  Kind kind;
  int folder_argument =
      -1;                  ///< the descriptor that the path starts from; -1 for the current folder
  int path_argument = -1;  ///< -1 if the descriptor itself is meant
};

/// The filter reports a call by its place in this list.
std::span<const WatchedCall> watched_calls();

/// Binds the calling process, and all that it starts, for good. Calls that only use paths are
/// watched only if `shows_files`.
void enforce_call_filter(bool shows_files, bool allows_truncate);

}  // namespace wg
