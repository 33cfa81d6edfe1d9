#pragma once

#include <optional>
#include <tuple>

#include "core/geometry.hpp"
#include "core/program.hpp"

namespace wg::check {

/// Where something first happens in a launch, whichever threads of the host run its blocks.
class FirstPlace {
 public:
  bool is_known() const { return block_.has_value(); }
  Place place() const { return place_; }

  void note(Index3 block, Place place) {
    if (block_ &&
        std::tie(block_->z, block_->y, block_->x) <= std::tie(block.z, block.y, block.x)) {
      return;
    }
    block_ = block;
    place_ = place;
  }

  void merge(const FirstPlace& other) {
    if (other.block_) note(*other.block_, other.place_);
  }

 private:
  std::optional<Index3> block_;
  Place place_;
};

}  // namespace wg::check
