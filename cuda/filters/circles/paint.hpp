// The circles' colours, shared by both kernels and the CPU loop.
#pragma once

#include <cmath>

#include "filters/circles/divisor.hpp"
#include "filters/params.hpp"

namespace wg {

struct Circles {
  bool disc;
  Divisor period;
  int thickness;
  int work;
};

inline Circles circles_of(const Params& params) {
  return {params.get<std::string>("shape") == "disc", Divisor(params.get<int>("period")),
          params.get<int>("thickness"), params.get<int>("work")};
}

/// The exact integer root of x² + y². A float root alone is off by one on some pixels.
WG_INLINE int radius_at(int x, int y) {
  const unsigned square = static_cast<unsigned>(x * x) + static_cast<unsigned>(y * y);
  auto root = static_cast<unsigned>(sqrtf(static_cast<float>(square)));
  root -= root * root > square ? 1 : 0;
  root += (root + 1) * (root + 1) <= square ? 1 : 0;
  return static_cast<int>(root);
}

WG_INLINE bool on_circle(int x, int y, Circles circles) {
  const int radius = radius_at(x, y);
  if (circles.disc) return radius < 200;
  return radius % circles.period >= circles.period - circles.thickness;
}

/// `size` is an `Extent` or its `Divisors`.
template <class Size>
WG_INLINE Texel background(int x, int y, Size size) {
  return opaque(255, 255 * x / size.width, 255 * y / size.height);
}

/// Costly on purpose: `work` rounds of four trigonometric functions.
WG_INLINE Texel circle_colour(int x, Circles circles) {
  if (circles.disc) return opaque(0, 0, 255);
  const float angle = static_cast<float>(x) / 10.0F;
  float v = 0.0F;
  for (int round = 0; round < circles.work; ++round) v = tanf(sinf(cosf(sinf(angle + v))));
  return opaque(static_cast<unsigned>(fminf(255.0F * v, 255.0F)), 0, 255);
}

}  // namespace wg
