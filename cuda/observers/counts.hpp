#pragma once

#include <array>
#include <map>

#include "core/geometry.hpp"
#include "core/program.hpp"
#include "model/requests.hpp"

namespace wg {

enum class Action : std::uint8_t {
  GlobalLoad,
  GlobalStore,
  SharedLoad,
  SharedStore,
  GlobalAtomic,
  SharedAtomic,
  Branch,
};

constexpr bool is_global(Action action) {
  return action == Action::GlobalLoad || action == Action::GlobalStore ||
         action == Action::GlobalAtomic;
}
constexpr bool is_shared(Action action) {
  return !is_global(action) && action != Action::Branch;
}

/// For `cost_of`. Not for a branch.
constexpr RequestKind request_kind(Action action) {
  constexpr std::array kinds{RequestKind::Global,       RequestKind::Global,
                             RequestKind::SharedLoad,   RequestKind::SharedStore,
                             RequestKind::GlobalAtomic, RequestKind::SharedAtomic};
  return kinds.at(static_cast<std::size_t>(action));
}

constexpr const char* action_name(Action action) {
  constexpr std::array names{"global load",   "global store",  "shared load", "shared store",
                             "global atomic", "shared atomic", "branch"};
  return names.at(static_cast<std::size_t>(action));
}

/// A place in the source, and what happens there. The branches that are sites are the source's
/// `if`s, loops and `?:`s whose outcome can differ between the lanes of a warp.
struct Site {
  Place place;
  Action action = Action::Branch;
  auto operator<=>(const Site&) const = default;
};

struct SiteCounts {
  std::string buffer;  ///< its name in the source; the first, where the site reaches several
  std::int64_t requests = 0;
  std::int64_t lanes = 0;
  std::int64_t cost = 0;   ///< sectors or wavefronts
  std::int64_t least = 0;  ///< for the same bytes, ideally placed
  /// This and the rest: at a branch. To take it is to go into the code that it guards, or round
  /// the loop again. For an early `return`, that code is the rest of the kernel.
  std::int64_t lanes_taking = 0;
  std::int64_t warps_taking = 0;
  std::int64_t warps_divergent = 0;
  std::int64_t first_block = 0;  ///< the one that reached `buffer`

  SiteCounts& operator+=(const SiteCounts& other);
  double per_request(std::int64_t sum) const {
    return requests == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(requests);
  }
};

/// Sums over some blocks of one launch.
struct Counts {
  std::int64_t blocks = 0;
  std::int64_t warps = 0;
  std::int64_t threads = 0;
  std::int64_t idle_threads = 0;  ///< that make no store or atomic to global memory
  std::map<Site, SiteCounts> sites;

  Counts& operator+=(const Counts& other);
  SiteCounts total(Action action) const;
  double share_of_warps(std::int64_t count) const {
    return warps == 0 ? 0 : static_cast<double>(count) / static_cast<double>(warps);
  }
};

}  // namespace wg
