#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace wg::check {

/// Counts the events of a launch that order accesses.
using Time = std::int64_t;

/// A time for each of very many keys, most of them 0. It is a tree whose nodes never change, so
/// a copy costs nothing, and a join costs only as much as the two clocks differ.
class VectorClock {
 public:
  bool is_empty() const { return root_ == nullptr; }
  /// True only for copies of one clock.
  bool is_copy_of(const VectorClock& other) const { return root_ == other.root_; }
  Time at(std::uint64_t key) const;
  void raise(std::uint64_t key, Time time);
  /// Raises each time to that of `other`.
  void join(const VectorClock& other);

 private:
  static constexpr int bits_per_level = 3;
  static constexpr int width = 1 << bits_per_level;
  struct Node;
  using NodePtr = std::shared_ptr<const Node>;

  static NodePtr raised(const NodePtr& node, int level, std::uint64_t key, Time time);
  static NodePtr joined(const NodePtr& one, const NodePtr& other, int level);
  void grow();

  NodePtr root_;
  int levels_ = 0;  ///< above the leaves
};

}  // namespace wg::check
