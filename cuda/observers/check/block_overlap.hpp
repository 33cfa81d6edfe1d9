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

    struct Added {
      bool mixes_planes = false;  ///< in some byte
      std::int64_t written_bytes = 0;
    };

    /// `shadow` has all that one block did in a region. With `atomics_clash`, an update counts as
    /// a store.
    Added add(Shadow& shadow, bool atomics_clash);
    /// For a block that keeps no shadow of the region. False if the access clashes with any other,
    /// even one of the same thread.
    bool try_to_add(const Access& access, Plane plane);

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
  std::stop_source on_found_;
  std::atomic<bool> is_found_ = false;
  SharedByRegion<Uses> uses_;
};

}  // namespace wg::check
