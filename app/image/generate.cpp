#include "image/generate.hpp"

#include "image/paint.hpp"

namespace wg {

Image gradient_image(Extent size) {
  return paint(size, [size](std::int64_t x, std::int64_t y) {
    return opaque(255 * x / size.width, 255 * y / size.height, (x ^ y) & 255);
  });
}

Image noise_image(Extent size) {
  return paint(size, [size](std::int64_t x, std::int64_t y) {
    return scramble(y * size.width + x) | opaque(0, 0, 0);
  });
}

}  // namespace wg
