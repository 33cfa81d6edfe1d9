#pragma once

#include <cstddef>
#include <cstdint>

// Marks a helper that kernels and host code share.
#ifdef __CUDACC__
#define WG_INLINE __host__ __device__ __forceinline__
#else
#define WG_INLINE inline
#endif

namespace wg {

constexpr int warp_size = 32;

/// Four output bytes: red, green, blue and alpha from the low byte up, or the bits of a float.
using Texel = std::uint32_t;

struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

/// The size of an image in pixels, of a block in threads or of a grid in blocks.
struct Extent {
  int width = 1;
  int height = 1;
  WG_INLINE constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  constexpr bool contains(Point p) const {
    return p.x >= 0 && p.y >= 0 && p.x < width && p.y < height;
  }
  bool operator==(const Extent&) const = default;
};

WG_INLINE constexpr int divide_up(int value, int step) {
  return (value + step - 1) / step;
}

/// The nearest index in [0, count).
WG_INLINE constexpr int clamp_index(int index, int count) {
  return index < 0 ? 0 : index >= count ? count - 1 : index;
}

WG_INLINE constexpr Texel opaque(unsigned red, unsigned green, unsigned blue) {
  return red | green << 8 | blue << 16 | 0xff000000U;
}

}  // namespace wg
