#include <iterator>

#include "image/showcase/layers.hpp"

namespace wg::showcase {
namespace {

struct Range {
  float base, rise, frequency, roughness, tree_height;
  Colour lit, shaded, mist, rim;
};

/// Farthest first.
constexpr Range ranges[] = {
    {0.525F, 0.2F, 3.1F, 0.017F, 0, rgb(0xe0609a), rgb(0x7a3aa0), rgb(0xffa080), rgb(0xfff0d0)},
    {0.575F, 0.14F, 4.3F, 0.014F, 0, rgb(0x9440a8), rgb(0x47288c), rgb(0xe8689a), rgb(0xffc0b0)},
    {0.625F, 0.085F, 3.7F, 0.008F, 0.012F, rgb(0x2f4aa8), rgb(0x232c80), rgb(0x9a7ae0),
     rgb(0xb0b0ff)},
    {0.678F, 0.06F, 2.3F, 0.004F, 0.03F, rgb(0x0b5c78), rgb(0x0a3a5e), rgb(0x1a8f9c),
     rgb(0x04203c)},
};
constexpr int range_count = std::size(ranges);

/// From 0 to 1: a peak in each cell. The valley in the middle leaves room for the sun.
float peaks(int index, float x) {
  const float along = x * ranges[index].frequency + 0.37F * index;
  float height = 0;
  for (int cell = whole(along) - 1; cell <= whole(along) + 1; ++cell) {
    const float summit = cell + 0.25F + 0.5F * chance(cell, 20 + index);
    const float side = std::abs((summit - 0.37F * index) / ranges[index].frequency - sun_x);
    const float top = (0.7F + 0.3F * chance(cell, 30 + index)) * saturate(0.3F + 1.7F * side);
    height = std::max(height, top - 1.15F * std::abs(along - summit));
  }
  return height;
}

float trees(float x, float height) {
  if (height == 0) return 0;
  const float along = x / (0.42F * height);
  return height * (0.4F + 0.6F * chance(whole(along + 0.5F), 40)) * (1 - 2 * zigzag(along));
}

}  // namespace

Mountains::Outline Mountains::outline_of(int index, float x) {
  const Range& range = ranges[index];
  const auto top_at = [&](float at) {
    return range.base - range.rise * peaks(index, at) - trees(at, range.tree_height) -
           range.roughness * rugged(14 * at, 50 + index, 4);
  };
  constexpr float step = 0.0005F;
  const float slope = (top_at(x + step) - top_at(x - step)) / (2 * step);
  return {top_at(x), 1 / length(1, slope),
          range.base - 0.56F * range.rise + 0.016F * rugged(55 * x, 60 + index, 2)};
}

Mountains::Mountains(int columns, Brush brush) : columns_(columns), brush_(brush) {
  for (int column = 0; column < columns; ++column) {
    const float x = (column + 0.5F - columns / 2.0F) / brush.pixels_per_unit;
    for (int range = 0; range < range_count; ++range) outlines_.push_back(outline_of(range, x));
  }
}

Colour Mountains::rock_at(int index, const Outline& outline, float x, float y) const {
  const Range& range = ranges[index];
  // A crooked spur runs down from each summit, and parts its lit side from its shaded side.
  const float crooked = x + 0.12F * (y - outline.top) * rugged(38 * y + 2 * x, 70 + index, 2);
  const float along = crooked * range.frequency + 0.37F * index;
  const int cell = whole(along);
  const float past_summit = along - cell - 0.25F - 0.5F * chance(cell, 20 + index);
  const float towards_sun = (cell + 0.5F - 0.37F * index) / range.frequency < sun_x ? 1 : -1;
  const float fade = saturate(5 * zigzag(along));
  const float lit = fade * brush_.cover(towards_sun * past_summit / range.frequency);

  Colour rock = mix(range.shaded, range.lit, lit);
  const float strata = brush_.hatch(y - 0.45F * outline.top, 0.012F - 0.0007F * index, 0.16F);
  rock = mix(rock, range.mist, 0.45F * strata);
  if (index == 0) {
    const Colour snow = mix(rgb(0xb9a6ee), rgb(0xfff0e6), lit);
    rock = mix(rock, snow, brush_.cover(0.6F * (outline.snow_line - y)));
  }
  const float mist = saturate((y - range.base + 0.07F) / 0.13F);
  const float rim = brush_.cover(0.002F - (y - outline.top) * outline.flatness);
  return mix(mix(rock, range.mist, mist * mist), range.rim, rim);
}

Colour Mountains::at(int column, float y) const {
  const float x = (column + 0.5F - columns_ / 2.0F) / brush_.pixels_per_unit;
  const Outline* outlines = &outlines_[column * range_count];
  const auto cover = [&](int range) {
    return brush_.cover((y - outlines[range].top) * outlines[range].flatness);
  };
  int solid = range_count - 1;
  while (solid >= 0 && cover(solid) < 1) --solid;
  Colour colour = solid < 0 ? sky_at(x, y, brush_) : rock_at(solid, outlines[solid], x, y);
  for (int range = solid + 1; range < range_count; ++range) {
    if (cover(range) > 0) colour = mix(colour, rock_at(range, outlines[range], x, y), cover(range));
  }
  return colour;
}

}  // namespace wg::showcase
