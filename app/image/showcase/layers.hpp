#pragma once

#include <vector>

#include "image/showcase/brush.hpp"

namespace wg::showcase {

constexpr float waterline = 0.69F;
constexpr float sun_x = 0.1F, sun_y = 0.35F, sun_radius = 0.17F;

/// Gradient, stars, the sun with its rings, clouds, birds and balloons.
Colour sky_at(float x, float y, Brush brush);

/// The ranges behind the lake, with their outlines worked out once for each column.
class Mountains {
 public:
  Mountains(int columns, Brush brush);
  /// The range or the sky that is seen at a column and height.
  Colour at(int column, float y) const;

 private:
  struct Outline {
    float top;
    float flatness;
    float snow_line;
  };
  static Outline outline_of(int range, float x);
  Colour rock_at(int range, const Outline& outline, float x, float y) const;

  int columns_;
  Brush brush_;
  std::vector<Outline> outlines_;
};

/// Paints the boat, the near banks and their pines over `behind`.
Colour with_foreground(Colour behind, float x, float y, Brush brush);

}  // namespace wg::showcase
