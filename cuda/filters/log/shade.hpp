// From a LoG response to the four bytes that are stored. Kernels and the CPU loop share it.
#pragma once

#include <bit>
#include <cmath>

#include "kernel/geometry.hpp"

namespace wg {

enum class Shading { Floats, Signed, Magnitude };

struct Look {
  Shading shading;
  float scale;  ///< gain over the sum of |H|
  int margin;   ///< pixels nearer than this to an edge get 0: the radius for `valid`, else 0
};

WG_INLINE Texel float_bits(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(value);
#else
  return std::bit_cast<Texel>(value);
#endif
}

/// `signed` is orange above zero and blue below it, on black.
WG_INLINE Texel shade(float response, Look look) {
  if (look.shading == Shading::Floats) return float_bits(response);
  const float strength = fminf(fabsf(response) * look.scale, 1.0F);
  // Adding 2^23 rounds to nearest and leaves the whole number in the low bits.
  const unsigned level = float_bits(strength * 255.0F + 8388608.0F) & 255U;
  const unsigned green = float_bits(strength * 160.0F + 8388608.0F) & 255U;
  if (look.shading == Shading::Magnitude) return opaque(level, level, level);
  return response < 0.0F ? opaque(0, green, level) : opaque(level, green, 0);
}

WG_INLINE bool in_margin(int x, int y, Extent size, Look look) {
  return x < look.margin || y < look.margin || x >= size.width - look.margin ||
         y >= size.height - look.margin;
}

/// The output for pixel (x, y), with the border rule applied.
WG_INLINE Texel finish(float response, int x, int y, Extent size, Look look) {
  return shade(in_margin(x, y, size, look) ? 0.0F : response, look);
}

WG_INLINE bool crosses_zero(float a, float b, float threshold) {
  return a * b < 0.0F && fabsf(a - b) > threshold;
}

/// White where the response crosses zero towards the pixel on the right or the one below.
WG_INLINE Texel edge_colour(float here, float right, float below, float threshold) {
  const bool edge = crosses_zero(here, right, threshold) || crosses_zero(here, below, threshold);
  return edge ? opaque(255, 255, 255) : opaque(0, 0, 0);
}

}  // namespace wg
