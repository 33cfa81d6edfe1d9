#include "image/showcase/layers.hpp"

namespace wg::showcase {
namespace {

constexpr Colour dusk[] = {rgb(0x101c5c), rgb(0x33288c), rgb(0x8a3399),
                           rgb(0xe8487f), rgb(0xff8552), rgb(0xffc65c)};
constexpr Colour light = rgb(0xfff6d8);
constexpr Colour shadow = rgb(0x24104a);

/// At most one star in each cell of a grid; the largest have four rays.
float stars(float x, float y, float cell, float radius, Brush brush) {
  const int column = whole(x / cell), row = whole(y / cell);
  const int key = column * 977 + row;
  const float size = radius * (2.2F * chance(key, 1) - 1.2F - 2.4F * row * cell);
  if (size <= 0) return 0;
  const float dx = std::abs(x - (column + 0.25F + 0.5F * chance(key, 2)) * cell);
  const float dy = std::abs(y - (row + 0.25F + 0.5F * chance(key, 3)) * cell);
  const float ray = std::max(0.4F * size - 0.09F * std::max(dx, dy), 0.0F);
  return std::max(brush.stroke(length(dx, dy), size), brush.stroke(std::min(dx, dy), ray));
}

Colour with_sun(Colour sky, float x, float y, Brush brush) {
  const float beyond = length(x - sun_x, y - sun_y) - sun_radius;
  if (brush.cover(-beyond) < 1) {
    // Rings that widen outwards, each a step dimmer, with a bright line at its rim.
    const float rings = std::sqrt(std::max(beyond, 0.0F) * 64 + 1) - 1;
    const int rim = whole(rings + 0.5F);
    const float inside = rim * (rim + 2) / 64.0F - beyond;
    const float glow = saturate(1 - (rim - brush.cover(inside)) / 6);
    sky = mix(sky, mix(rgb(0xff2d95), rgb(0xffb040), glow * glow), 0.9F * glow * glow);
    sky = mix(sky, light, 0.8F * glow * brush.stroke(std::abs(inside), 0.001F));
  }
  const float disc = brush.cover(-beyond);
  if (disc == 0) return sky;
  const float down = (y - sun_y + sun_radius) / (2 * sun_radius);
  const float bars = brush.hatch(y, 0.019F, saturate(0.9F * down - 0.27F));
  return mix(sky, mix(mix(rgb(0xfffdf0), rgb(0xffe066), down), rgb(0xff8a4a), bars), disc);
}

struct Spot {
  float x, y, size;
};

Colour with_clouds(Colour sky, float x, float y, Brush brush) {
  static constexpr Spot clouds[] = {{-0.25F, 0.3F, 0.1F},  {-0.17F, 0.321F, 0.14F},
                                    {0.42F, 0.31F, 0.13F}, {0.33F, 0.331F, 0.11F},
                                    {0.66F, 0.215F, 0.1F}, {0.6F, 0.236F, 0.07F}};
  constexpr float radius = 0.0085F;
  for (const Spot& cloud : clouds) {
    if (std::abs(y - cloud.y) > 2 * radius) continue;
    const float past_end = std::max(std::abs(x - cloud.x) - cloud.size, 0.0F);
    const Colour lit = mix(rgb(0xff9fb0), rgb(0xffe9c0), saturate((y - cloud.y) * 60 + 0.5F));
    sky = mix(sky, lit, 0.9F * brush.cover(radius - length(past_end, y - cloud.y)));
  }
  return sky;
}

Colour with_birds(Colour sky, float x, float y, Brush brush) {
  static constexpr Spot birds[] = {{0.04F, 0.25F, 0.021F},
                                   {0.1F, 0.222F, 0.016F},
                                   {0.14F, 0.258F, 0.013F},
                                   {0.18F, 0.232F, 0.01F}};
  for (const Spot& bird : birds) {
    const float out = std::abs(x - bird.x);
    if (out > bird.size || std::abs(y - bird.y) > bird.size) continue;
    const float along = out / bird.size;
    const float wing = bird.y - out * (1 - 0.7F * along) + 0.15F * (x - bird.x);
    sky = mix(sky, shadow, brush.stroke(std::abs(y - wing), 0.13F * (bird.size - out)));
  }
  return sky;
}

Colour with_balloon(Colour sky, float x, float y, const Spot& balloon, Brush picture_brush) {
  if (std::max(std::abs(x - balloon.x), std::abs(y - balloon.y)) > 2 * balloon.size) return sky;
  const float u = (x - balloon.x) / balloon.size, v = (y - balloon.y) / balloon.size;
  const Brush brush{picture_brush.pixels_per_unit * balloon.size};
  const float rope = brush.stroke(std::abs(std::abs(u) - 0.6F + 0.29F * v), 0.014F);
  sky = mix(sky, light, v > 1.2F && v < 1.6F ? rope : 0);
  sky = mix(sky, rgb(0xffc45c), brush.cover(0.15F - std::max(std::abs(u), std::abs(v - 1.72F))));

  // A sphere that runs into a cone at its tangent.
  const bool cone = v > 0.6F;
  const float half = cone ? 1.25F - 0.75F * v : std::sqrt(std::max(1 - v * v, 1e-4F));
  const float depth = cone ? std::min(0.8F * (half - std::abs(u)), 1.35F - v) : 1 - length(u, v);
  const float around = std::asin(std::clamp(u / half, -1.0F, 1.0F));
  const float gore = Brush{brush.pixels_per_unit * half}.hatch(around, 0.62F, 0.5F);
  const Colour band =
      mix(rgb(0x0a93b0), rgb(0xf0204c), brush.cover(v - 0.25F - 0.3F * zigzag(around / 0.31F)));
  const Colour cloth =
      mix(mix(light, band, gore), shadow, saturate(0.25F - 0.3F * u / half) * 0.8F);
  return mix(sky, cloth, brush.cover(depth));
}

}  // namespace

Colour sky_at(float x, float y, Brush brush) {
  Colour sky = ramp(dusk, y / 0.56F);
  if (y < 0.34F) {
    const float starlight =
        stars(x, y, 0.019F, 0.0013F, brush) + stars(x, y, 0.085F, 0.0042F, brush);
    sky = mix(sky, light, saturate(starlight));
  }
  sky = with_sun(sky, x, y, brush);
  sky = with_birds(with_clouds(sky, x, y, brush), x, y, brush);
  sky = with_balloon(sky, x, y, {-0.46F, 0.15F, 0.075F}, brush);
  return with_balloon(sky, x, y, {0.47F, 0.13F, 0.034F}, brush);
}

}  // namespace wg::showcase
