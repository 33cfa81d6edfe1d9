#include "image/generate.hpp"
#include "image/showcase/layers.hpp"

namespace wg {
namespace showcase {
namespace {

/// Dithering keeps the gradients free of bands, which an edge filter would find.
Texel dithered(Colour colour, int column, int row) {
  colour += 0.99F * chance(column, row);
  return opaque(static_cast<int>(colour[0]), static_cast<int>(colour[1]),
                static_cast<int>(colour[2]));
}

Colour colour_at(const Image& image, int column, int row) {
  const std::uint8_t* pixel = row_of(image, clamp_index(row, image.size.height)) +
                              4 * clamp_index(column, image.size.width);
  return Colour{static_cast<float>(pixel[0]), static_cast<float>(pixel[1]),
                static_cast<float>(pixel[2])};
}

/// Close to a cosine of period 1, at a fraction of the cost.
float wave(float phase) {
  const float slope = 1 - 4 * zigzag(phase);
  return slope * (1.5F - 0.5F * slope * slope);
}

/// Mirrors the backdrop, through ripples that widen towards the viewer.
Colour lake_at(const Image& backdrop, int column, float x, float y, Brush brush) {
  const float near = std::max(y - waterline, 0.0F);
  const float ripples = 92 * std::sqrt(near + 0.012F);
  const float spacing = std::sqrt(near + 0.012F) / 46;
  const int ripple = whole(ripples + 0.5F);
  const float sway =
      (0.002F + 0.035F * near) * wave(0.49F * ripples + 0.32F * wave(1.4F * x + 0.16F * ripples));
  const float shift = sway * brush.pixels_per_unit;
  const int mirrored = whole((waterline - 1.5F * near) * brush.pixels_per_unit);
  Colour water =
      mix(colour_at(backdrop, column + whole(shift), mirrored),
          colour_at(backdrop, column + whole(shift) + 1, mirrored), shift - whole(shift));
  water = water * Colour{0.82F, 0.62F, 0.55F} + Colour{0, 14, 85};

  // Each ripple's crest glints here and there, and most of all below the sun.
  const float sunlit = saturate(1.25F - std::abs(x - sun_x) / (0.07F + 0.42F * near));
  const float swell = rugged(x / (0.03F + 0.2F * ripple / 92) + 7.3F * ripple, 90 + ripple, 2);
  const float half_width = 0.33F * spacing * saturate(swell - 0.45F + 1.05F * sunlit);
  const Colour glint = mix(rgb(0x7fe0e8), rgb(0xfff0b0), saturate(2 * sunlit));
  return mix(water, glint, brush.stroke(zigzag(ripples) * spacing, half_width));
}

}  // namespace
}  // namespace showcase

Image showcase_image(Extent size) {
  using namespace showcase;
  const Brush brush{static_cast<float>(size.height)};
  const Mountains mountains(size.width, brush);
  const Image backdrop =
      paint({size.width, whole(waterline * size.height) + 1}, [&](int column, int row) {
        return dithered(mountains.at(column, (row + 0.5F) / size.height), column, row);
      });
  return paint(size, [&](int column, int row) {
    const float x = (column + 0.5F - size.width / 2.0F) / size.height;
    const float y = (row + 0.5F) / size.height;
    Colour colour =
        y < waterline ? colour_at(backdrop, column, row) : lake_at(backdrop, column, x, y, brush);
    colour = mix(colour, rgb(0xffd9a0), 0.8F * brush.stroke(std::abs(y - waterline), 0.001F));
    return dithered(with_foreground(colour, x, y, brush), column, row);
  });
}

}  // namespace wg
