#pragma once

#include "image/pixels.hpp"

namespace wg {

/// The picture whose pixel at (x, y) is `texel_at(x, y)`, made on all cores.
template <class TexelAt>
Image paint(Extent size, const TexelAt& texel_at) {
  Image image = blank_image(size);
#pragma omp parallel for schedule(dynamic, 8)
  for (int y = 0; y < size.height; ++y) {
    std::uint8_t* row = row_of(image, y);
    for (int x = 0; x < size.width; ++x) store(row, x, texel_at(x, y));
  }
  return image;
}

/// Random bits that depend on the key alone, and so not on the order of threads.
constexpr std::uint32_t scramble(std::uint64_t key) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  key = (key + 1) * golden_ratio;
  key = (key ^ key >> 29) * golden_ratio;
  key = (key ^ key >> 32) * golden_ratio;
  return key >> 32;
}

}  // namespace wg
