#pragma once

#include <cstdint>

namespace wg {

struct ImageLimits {
  int max_side = 32768;
  std::int64_t max_pixels = 134217728;
};

/// Throws FileError for a size that is empty or past the limits.
void check_size(std::int64_t width, std::int64_t height, const ImageLimits& limits);

/// The default limits, lowered where this process cannot have 16 bytes of memory a pixel.
ImageLimits machine_limits();

}  // namespace wg
