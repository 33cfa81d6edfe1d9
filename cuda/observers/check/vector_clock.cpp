#include "observers/check/vector_clock.hpp"

#include <algorithm>

namespace wg::check {

/// A leaf has only times, and any other node only children.
struct VectorClock::Node {
  std::array<NodePtr, width> children;
  std::array<Time, width> times{};

  bool operator==(const Node&) const = default;
};

Time VectorClock::at(std::uint64_t key) const {
  if (key >> bits_per_level * levels_ >= width) return 0;
  const Node* node = root_.get();
  for (int level = levels_; level > 0 && node != nullptr; --level) {
    node = node->children[(key >> bits_per_level * level) % width].get();
  }
  return node == nullptr ? 0 : node->times[key % width];
}

void VectorClock::grow() {
  if (root_) root_ = std::make_shared<const Node>(Node{{root_}});
  ++levels_;
}

VectorClock::NodePtr VectorClock::raised(const NodePtr& node, int level, std::uint64_t key,
                                         Time time) {
  auto copy = node ? std::make_shared<Node>(*node) : std::make_shared<Node>();
  const std::size_t place = (key >> bits_per_level * level) % width;
  if (level == 0) {
    copy->times[place] = time;
  } else {
    copy->children[place] = raised(copy->children[place], level - 1, key, time);
  }
  return copy;
}

void VectorClock::raise(std::uint64_t key, Time time) {
  if (at(key) >= time) return;
  while (key >> bits_per_level * levels_ >= width) grow();
  root_ = raised(root_, levels_, key, time);
}

VectorClock::NodePtr VectorClock::joined(const NodePtr& one, const NodePtr& other, int level) {
  if (one == other || !other) return one;
  if (!one) return other;
  Node both;
  for (int place = 0; place < width; ++place) {
    both.times[place] = std::max(one->times[place], other->times[place]);
    if (level > 0) {
      both.children[place] = joined(one->children[place], other->children[place], level - 1);
    }
  }
  return both == *other ? other
         : both == *one ? one
                        : std::make_shared<const Node>(std::move(both));
}

void VectorClock::join(const VectorClock& other) {
  if (other.root_ == root_ || other.is_empty()) return;
  VectorClock theirs = other;
  while (levels_ < theirs.levels_) grow();
  while (theirs.levels_ < levels_) theirs.grow();
  root_ = joined(root_, theirs.root_, levels_);
}

}  // namespace wg::check
