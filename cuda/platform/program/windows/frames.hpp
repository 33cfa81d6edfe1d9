#pragma once

#include <array>

#include "platform/windows/win32.hpp"

namespace wg {

/// The calls on a thread's stack that are in the executable, from the innermost outwards.
struct CallFrames {
  /// The thread must not run meanwhile. This allocates nothing.
  explicit CallFrames(CONTEXT context);

  std::array<std::uintptr_t, 64> addresses{};
  std::size_t count = 0;
};

inline thread_local const CallFrames* assumed_frames = nullptr;

/// Calls `action`, during which `visit_frames` gives these in place of this thread's own.
template <class Action>
auto as_if_at(const CallFrames& frames, Action action) {
  struct Restore {
    const CallFrames* before;
    ~Restore() { assumed_frames = before; }
  } const restore{std::exchange(assumed_frames, &frames)};
  return action();
}

bool is_in_executable(std::uintptr_t address);

}  // namespace wg
