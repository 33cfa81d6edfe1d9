#include "image/showcase/layers.hpp"

namespace wg::showcase {
namespace {

constexpr Colour night = rgb(0x060d26);

struct Pine {
  float x, top, foot;
};

Colour with_pine(Colour behind, float x, float y, const Pine& pine, Brush brush) {
  const float height = pine.foot - pine.top, out = std::abs(x - pine.x), down = y - pine.top;
  behind = mix(behind, night, brush.stroke(out, std::min(0.014F * height, 0.1F * down)));

  // Tiers of drooping boughs, each with a fringe of needles below it.
  const float tier_height = height / 13;
  const float needles = 0.3F * zigzag(out / 0.0075F);
  const float tiers = (down - 0.42F * out) / tier_height + needles + (x > pine.x ? 0.3F : 0);
  const int tier = whole(tiers);
  const float within = tiers - tier;
  const float reach = 0.21F * down * (0.85F + 0.15F * chance(tier, whole(99 * pine.x)));
  const float hem = brush.cover((0.94F - within) * tier_height * 0.6F);
  const float bough = hem * brush.cover(0.7F * (reach * (0.45F + 0.6F * within) - out));
  const float core = brush.cover(0.45F * reach - out);
  const bool faces_sun = (x > pine.x) == (pine.x < sun_x);
  const float sheen = hem * within * within * saturate(out / (reach + 0.001F) * 1.5F);
  const Colour colour = mix(night, faces_sun ? rgb(0x50f0b8) : rgb(0x1a9aa8), sheen);
  return tier > 10 ? behind : mix(behind, colour, std::max(bough, core));
}

Colour with_boat(Colour behind, float x, float y, Brush brush) {
  const float u = x + 0.21F, up = 0.835F - y;
  if (std::abs(u) > 0.08F || up < -0.02F || up > 0.18F) return behind;
  const auto sail = [&](float out, float width, float height) {
    const float share = up / height;
    return brush.cover(std::min({out - 0.003F, up - 0.009F, width * (1 - share * share) - out}));
  };
  const Colour canvas = mix(rgb(0xfff6e0), rgb(0xff4d5e), brush.hatch(up + 0.2F * u, 0.03F, 0.3F));
  behind = mix(behind, canvas, sail(-u, 0.062F, 0.16F));
  behind = mix(behind, rgb(0xffd45c), sail(u, 0.048F, 0.135F));
  behind = mix(behind, night,
               brush.stroke(std::abs(u), 0.0012F) * brush.cover(std::min(up, 0.168F - up)));
  const float hull = std::min({0.7F * (0.07F + 1.2F * up - std::abs(u)), up + 0.015F, u * u - up});
  return mix(behind, night, brush.cover(hull));
}

Colour with_banks(Colour behind, float x, float y, Brush brush) {
  const float side = std::min(std::abs(x - 0.04F), 1.0F);
  const float ground = 1.13F - 0.46F * side + 0.2F * side * side;
  if (y < ground - 0.04F) return behind;
  const float blades = (x + 0.25F * (y - ground) * jagged(30 * x, 80)) / 0.006F;
  const float blade = 0.01F + 0.028F * chance(whole(blades + 0.5F), 81);
  const float half_width = std::max(0.0032F * (1 + (y - ground) / blade), 0.0F);
  const Colour grass = mix(night, rgb(0x0e5c70), saturate((ground - y) * 30 + 0.2F));
  behind = mix(behind, grass, brush.stroke(0.006F * zigzag(blades), half_width));

  constexpr float cell = 0.021F;
  static constexpr Colour petals[] = {rgb(0xffd45c), rgb(0xff5c8a), rgb(0x7fe8e0)};
  const int column = whole(x / cell), row = whole(y / cell), key = column * 131 + row;
  if (row * cell < ground || chance(key, 82) < 0.55F) return behind;
  const float distance = length(x - (column + 0.2F + 0.6F * chance(key, 83)) * cell,
                                y - (row + 0.2F + 0.6F * chance(key, 84)) * cell);
  return mix(behind, petals[whole(3 * chance(key, 85))],
             brush.stroke(distance, 0.001F + 0.002F * chance(key, 86)));
}

}  // namespace

Colour with_foreground(Colour behind, float x, float y, Brush brush) {
  static constexpr Pine pines[] = {{-0.56F, 0.66F, 0.96F}, {-0.68F, 0.47F, 0.95F},
                                   {-0.82F, 0.25F, 0.95F}, {0.6F, 0.7F, 0.96F},
                                   {0.71F, 0.55F, 0.95F},  {0.84F, 0.36F, 0.95F}};
  for (const Pine& pine : pines) {
    if (y > pine.top && std::abs(x - pine.x) < 0.24F * (y - pine.top) + 0.004F)
      behind = with_pine(behind, x, y, pine, brush);
  }
  return y < 0.6F ? behind : with_banks(with_boat(behind, x, y, brush), x, y, brush);
}

}  // namespace wg::showcase
