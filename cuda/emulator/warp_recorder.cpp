#include "emulator/warp_recorder.hpp"

namespace wg {

int WarpRecorder::enter(Site site, bool taken) {
  step(site).taken |= (taken ? 1U : 0U) << lane_;
  const int branch = cursor_;
  const int side = taken ? 1 : 0;
  if (nodes_[branch].sides[side] == 0) {
    const int head = add_node({});
    nodes_[branch].sides[side] = head;
  }
  cursor_ = nodes_[branch].sides[side];
  return branch;
}

void WarpRecorder::flush(int warp, BlockObserver& observer) {
  for (int i = 0; i < used_; ++i) {
    if (nodes_[i].request.active != 0) observer.on_request(warp, nodes_[i].request);
  }
  clear();
}

// A lane that left a loop early skips ahead; one that stays longer lengthens the list.
int WarpRecorder::find_or_insert(Site site) {
  for (int i = nodes_[cursor_].next; i != 0; i = nodes_[i].next) {
    if (nodes_[i].request.site == site) return i;
  }
  const int added = add_node(site);
  nodes_[added].next = nodes_[cursor_].next;
  nodes_[cursor_].next = added;
  return added;
}

int WarpRecorder::add_node(Site site) {
  if (used_ == static_cast<int>(nodes_.size())) nodes_.emplace_back();
  Node& node = nodes_[used_];
  node.next = 0;
  node.sides = {};
  node.request.site = site;
  node.request.active = 0;
  node.request.taken = 0;
  return used_++;
}

void WarpRecorder::clear() {
  used_ = 0;
  cursor_ = add_node({});
}

}  // namespace wg
