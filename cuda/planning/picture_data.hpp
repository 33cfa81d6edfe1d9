// The picture as kernels and CPU loops read it.
#pragma once

#include "core/plan.hpp"
#include "planning/problem.hpp"

namespace wg {

/// How the picture lies in a buffer. A mirror swaps left and right.
enum class Turn { None, Mirrored, Transposed };

/// RGBA bytes that never change. With none, it is a size, and reads as zeros.
class PictureData {
 public:
  PictureData() = default;
  PictureData(Extent size, std::shared_ptr<const std::uint8_t> rgba);

  /// The picture in the form of `buffer`: luminance over mid-gray for one channel, luminance and
  /// alpha for two, and colours for more. Reals run from 0 to 1, and integers to 255. A matrix
  /// takes the top left corner, and whatever is larger than the picture repeats it.
  ContentsPtr as(const Buffer& buffer, const Params& params, Turn turn = Turn::None) const;
  /// Null for `Input::None`.
  ContentsPtr as(Input form, const Params& params) const;

 private:
  Extent size_;
  std::shared_ptr<const std::uint8_t> rgba_;
  std::uint64_t id_ = 0;
};

}  // namespace wg
