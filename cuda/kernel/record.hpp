#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

#include "kernel/geometry.hpp"

namespace wg {

enum class Action { GlobalLoad, GlobalStore, SharedLoad, SharedStore, Branch };

constexpr bool is_global(Action action) {
  return action == Action::GlobalLoad || action == Action::GlobalStore;
}
constexpr bool is_shared(Action action) {
  return action == Action::SharedLoad || action == Action::SharedStore;
}

constexpr const char* action_name(Action action) {
  constexpr std::array names{"global load", "global store", "shared load", "shared store",
                             "branch"};
  return names.at(static_cast<std::size_t>(action));
}

/// A place in a kernel file, and what happens there.
struct Site {
  int line = 0;
  int column = 0;
  Action action = Action::Branch;
  auto operator<=>(const Site&) const = default;
};

/// What the lanes of one warp did together at one site. Masks hold one bit a lane.
struct Request {
  Site site;
  const char* buffer = "";
  unsigned width = 0;  ///< bytes a lane
  std::uint32_t active = 0;
  std::uint32_t taken = 0;                       ///< at a branch
  std::array<std::uint32_t, warp_size> offsets;  ///< bytes into the buffer, for active lanes
};

/// Hears what one block did. Requests arrive warp by warp between barriers.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;
  virtual void on_request(int warp, const Request& request) = 0;
  /// A thread tested `pixel` with `inside()`.
  virtual void on_guard(int thread, Point pixel) = 0;
};

}  // namespace wg
