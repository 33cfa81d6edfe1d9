#pragma once

#include <stop_token>

#include "image/decode/bytes.hpp"
#include "image/image.hpp"

namespace wg {

/// What the stored picture needs to stand upright, numbered as in EXIF and TIFF.
enum class Orientation {
  upright = 1,
  mirror,
  turn_half,
  flip,
  transpose,
  turn_right,
  transverse,
  turn_left,
};

/// An undefined number means upright.
Orientation orientation_from(std::uint32_t number);

/// Reads an EXIF block, with or without its "Exif" prefix. A faulty one means upright.
Orientation exif_orientation(Bytes exif);

Image stand_upright(Image stored, Orientation orientation, const std::stop_token& stop);

}  // namespace wg
