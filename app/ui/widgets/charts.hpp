#pragma once

#include <span>

#include "ui/widgets/widgets.hpp"

namespace wg {

/// Takes the full width, or `width`, from the layout.
Box reserve(float height, float width = 0);

void fill(const Box& box, ImU32 colour, float rounding = 0);
void outline(const Box& box, ImU32 colour, float thickness = 1);
void line(ImVec2 from, ImVec2 to, ImU32 colour, float thickness = 1);
void dot(ImVec2 at, ImU32 colour, float radius);

ImU32 blend(ImU32 from, ImU32 to, double share);
/// The overlays' ramp, from 0, the best, to 1.
ImU32 ramp_colour(double share);
/// Black or white, whichever reads better on `background`.
ImU32 ink_on(ImU32 background);

struct Bar {
  std::string name;
  double value = 0;
  std::string figure;
  ImU32 colour = 0;
  std::string help;
};

/// Bars from zero on one linear scale. Returns the one clicked, if any.
std::optional<std::size_t> bars(std::span<const Bar> rows, bool are_tall = false);

/// The heat map's colours between its two ends, flowing along the line.
void heat_scale(std::string_view least, std::string_view greatest);

/// A patch of colour and its name, flowing along the line.
void swatch(ImU32 colour, std::string_view name);

}  // namespace wg
