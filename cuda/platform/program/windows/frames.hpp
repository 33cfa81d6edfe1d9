#pragma once

#include <array>

#include "platform/windows/win32.hpp"

namespace wg {

/// The calls on a thread's stack that are in the executable, from the innermost outwards.
struct Frames {
  /// The thread must not run meanwhile. This allocates nothing.
  explicit Frames(CONTEXT context);

  std::array<std::uintptr_t, 64> addresses{};
  std::size_t count = 0;
};

inline thread_local const Frames* assumed_frames = nullptr;

/// Calls `action`, during which `visit_frames` gives these in place of this thread's own.
template <class Action>
auto as_if_at(const Frames& frames, Action action) {
  struct Restore {
    const Frames* before;
    ~Restore() { assumed_frames = before; }
  } const restore{std::exchange(assumed_frames, &frames)};
  return action();
}

bool is_in_executable(std::uintptr_t address);

}  // namespace wg
