#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace wg {

constexpr int warp_size = 32;

/// Four output bytes: red, green, blue and alpha from the low byte up, or the bits of a float.
using Texel = std::uint32_t;

struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

/// The size of an image in pixels.
struct Extent {
  int width = 1;
  int height = 1;
  constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  constexpr bool contains(Point p) const {
    return p.x >= 0 && p.y >= 0 && p.x < width && p.y < height;
  }
  bool operator==(const Extent&) const = default;
};

/// The size of a block in threads or of a grid in blocks; or a place in one, as `Index3`.
struct Dim3 {
  int x = 1;
  int y = 1;
  int z = 1;
  constexpr std::int64_t count() const { return std::int64_t{x} * y * z; }
  /// The place of the nth thread or block, with x counting fastest.
  constexpr Dim3 place_of(std::int64_t n) const {
    return {static_cast<int>(n % x), static_cast<int>(n / x % y), static_cast<int>(n / x / y)};
  }
  constexpr std::int64_t number_of(Dim3 place) const {
    return (std::int64_t{place.z} * y + place.y) * x + place.x;
  }
  bool operator==(const Dim3&) const = default;
};
using Index3 = Dim3;

/// One bit for each lane of a warp.
using LaneMask = std::uint32_t;

/// Most warps are whole, and baseline x86-64 has no instruction that counts bits.
constexpr int lanes_in(LaneMask lanes) {
  return lanes == ~LaneMask{0} ? warp_size : lanes == 0 ? 0 : std::popcount(lanes);
}

constexpr bool has_lane(LaneMask mask, int lane) {
  return (mask >> lane & 1U) != 0;
}

template <std::integral T>
constexpr T divide_up(T value, std::type_identity_t<T> step) {
  return (value + step - 1) / step;
}

/// The nearest index in [0, count).
constexpr int clamp_index(int index, int count) {
  return index < 0 ? 0 : index >= count ? count - 1 : index;
}

constexpr Texel opaque(unsigned red, unsigned green, unsigned blue) {
  return red | green << 8 | blue << 16 | 0xff000000U;
}

}  // namespace wg
