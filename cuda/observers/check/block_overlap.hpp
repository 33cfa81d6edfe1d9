#pragma once

#include <stop_token>

#include "observers/check/history.hpp"
#include "observers/check/shared_by_region.hpp"

namespace wg::check {

/// Notices when two blocks of a launch use one byte of global memory, unless both only read it or
/// both only update it atomically. Until then each block can be checked by itself, on any thread.
class BlockOverlap {
 private:
  struct Uses {
    explicit Uses(const Region& region);

    emu::ZeroedBytes bits;  ///< for each 64 bytes, a word for each `Plane`
  };

 public:
  /// What one thread adds its blocks through.
  class Adder {
   public:
    explicit Adder(BlockOverlap& overlap) : overlap_(overlap), uses_(overlap.uses_) {}

    /// `shadow` has all that one block did in a region. With `atomics_clash`, an update counts as
    /// a store.
    void add(const Shadow& shadow, bool atomics_clash);

   private:
    BlockOverlap& overlap_;
    SharedByRegion<Uses>::View uses_;
  };

  /// It asks `on_found` to stop once it finds an overlap.
  explicit BlockOverlap(std::stop_source on_found) : on_found_(std::move(on_found)) {}

  /// For anything else that makes the order of the blocks matter.
  void give_up() {
    is_found_ = true;
    on_found_.request_stop();
  }
  bool is_found() const { return is_found_; }

 private:
  struct alignas(64) Lock {
    std::mutex mutex;
  };

  std::stop_source on_found_;
  std::atomic<bool> is_found_ = false;
  SharedByRegion<Uses> uses_;
  std::array<Lock, 64> locks_;  ///< each for pages that lie far apart
};

}  // namespace wg::check
