#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "image/paint.hpp"

namespace wg::showcase {

/// Red, green and blue from 0 to 255, and a spare lane: one register, with arithmetic built in.
using Colour = float __attribute__((vector_size(16)));

constexpr Colour rgb(unsigned hex) {
  return Colour{static_cast<float>(hex >> 16), static_cast<float>(hex >> 8 & 255),
                static_cast<float>(hex & 255)};
}

inline float saturate(float value) {
  return std::min(std::max(value, 0.0F), 1.0F);
}

inline Colour mix(Colour from, Colour to, float share) {
  return from + (to - from) * share;
}

/// Evenly spaced colours, from 0 to 1.
inline Colour ramp(std::span<const Colour> stops, float position) {
  const float at = saturate(position) * (static_cast<float>(stops.size()) - 1.001F);
  const int stop = static_cast<int>(at);
  return mix(stops[stop], stops[stop + 1], at - stop);
}

/// Without SSE4, std::floor is a library call.
inline int whole(float value) {
  const int cut = static_cast<int>(value);
  return cut - (value < cut ? 1 : 0);
}

/// The distance to the nearest whole number.
inline float zigzag(float value) {
  return std::abs(value - whole(value + 0.5F));
}

inline float length(float x, float y) {
  return std::sqrt(x * x + y * y);
}

/// From 0 to 1, the same for the same arguments.
inline float chance(int index, int seed) {
  return static_cast<float>(scramble(static_cast<std::uint64_t>(seed) << 32 ^ index) >> 8) *
         0x1p-24F;
}

/// Straight lines between random heights from -1 to 1, at the whole numbers.
inline float jagged(float x, int seed) {
  const int cell = whole(x);
  const float left = chance(cell, seed);
  return 2 * (left + (chance(cell + 1, seed) - left) * (x - cell)) - 1;
}

/// Jagged lines, each finer and fainter than the one before.
inline float rugged(float x, int seed, int octaves) {
  float sum = 0, weight = 1;
  for (int octave = 0; octave < octaves; ++octave, x *= 2.3F, weight *= 0.46F) {
    sum += weight * jagged(x, 16 * seed + octave);
  }
  return sum;
}

/// Anti-aliasing. Lengths are in picture heights, with x from the centre and y from the top.
struct Brush {
  float pixels_per_unit;

  /// The share of a pixel that a shape covers, where its centre is `depth` inside the shape.
  float cover(float depth) const { return saturate(depth * pixels_per_unit + 0.5F); }

  /// The same for a line or dot, which fades once it is thinner than a pixel.
  float stroke(float distance, float half_width) const {
    return cover(half_width - distance) - cover(-half_width - distance);
  }

  /// Parallel lines that fill `share` of the area, and merge where they are too fine to show.
  float hatch(float position, float period, float share) const {
    const float lines = stroke(zigzag(position / period) * period, share * period / 2);
    return share + (lines - share) * saturate(period * pixels_per_unit / 2 - 1);
  }
};

}  // namespace wg::showcase
