#pragma once

#include <vector>

#include "kernel/record.hpp"

namespace wg {

/// Gathers the steps of lanes that run one after another into the requests of their warp.
///
/// Each `branch()` scope holds a list of requests, and a lane walks along it: lanes in one scope
/// do the same things in the same order, so the next request is nearly always the right one.
class WarpRecorder {
 public:
  WarpRecorder() { clear(); }

  void start_lane(int lane) {
    lane_ = lane;
    cursor_ = 0;
  }

  void access(Site site, const char* buffer, unsigned width, std::uint32_t offset) {
    Request& request = step(site);
    request.buffer = buffer;
    request.width = width;
    request.offsets[lane_] = offset;
  }

  /// Records a lane's outcome and enters the scope. Pass the result to `leave`.
  int enter(Site site, bool taken);
  void leave(int branch) { cursor_ = branch; }

  /// Hands over all requests since the last call, and forgets them.
  void flush(int warp, BlockObserver& observer);

 private:
  struct Node {
    int next = 0;                ///< 0 ends the list
    std::array<int, 2> sides{};  ///< of a branch: the heads of its two scopes
    Request request;
  };

  Request& step(Site site) {
    const int next = nodes_[cursor_].next;
    cursor_ = next != 0 && nodes_[next].request.site == site ? next : find_or_insert(site);
    Request& request = nodes_[cursor_].request;
    request.active |= 1U << lane_;
    return request;
  }
  int find_or_insert(Site site);
  int add_node(Site site);
  void clear();

  std::vector<Node> nodes_;
  int used_ = 0;
  int cursor_ = 0;
  int lane_ = 0;
};

}  // namespace wg
