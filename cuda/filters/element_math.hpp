// What a filter knows of single elements of its result, for `bench` and the inspector.
#pragma once

#include <cmath>
#include <span>

#include "planning/luma.hpp"

namespace wg {

/// P: the picture's luminance from 0 to 1, in float64.
struct LumaPlane {
  const std::uint8_t* rgba = nullptr;
  Extent size;
  ExactLumaWeights weights{};

  double at(std::int64_t i) const { return weights.over_gray(rgba + 4 * i) / 255; }
  double at(std::int64_t row, std::int64_t column) const { return at(row * size.width + column); }
  /// 255 P, rounded.
  int level_at(std::int64_t i) const {
    return static_cast<int>(std::floor(weights.over_gray(rgba + 4 * i) + 0.5));
  }
};

/// Indices into a result, in rising order.
using ElementList = std::span<const std::int64_t>;

struct ExactElements {
  std::vector<double> values;
  double tolerance = 0;  ///< the share of its value by which a right element may be off
};

/// The greatest relative error of one rounding to float32.
constexpr double float_rounding = 0x1p-24;

/// A rectangle of the picture.
struct Patch {
  Point corner;
  Extent size;
};

/// How one element is made, and of which pixels.
struct Sources {
  std::vector<std::string> formula;
  std::vector<Patch> patches;  ///< which do not overlap
};

}  // namespace wg
