#include "filters/filter.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "filters/circles/rings.hpp"

namespace wg {

namespace {

bool draws_rings(const Params& params) {
  return params.get<std::string>("shape") == "rings";
}

PixelMath work_out_circles(const Problem& problem, const std::uint8_t* /*rgba*/, Point at) {
  const Rings rings = rings_of(problem.params);
  const auto radius = static_cast<int>(std::sqrt(1.0 * at.x * at.x + 1.0 * at.y * at.y));
  const std::array<double, 4> background{255, std::floor(255.0 * at.x / problem.size.width),
                                         std::floor(255.0 * at.y / problem.size.height), 255};
  const std::string found = "radius " + std::to_string(radius);
  if (!draws_rings(problem.params)) {
    return radius < disc_radius
               ? PixelMath{0, 0, {{0, 0, 255, 255}}, {found + " < 200: in the disc"}}
               : PixelMath{255, 0, background, {found + " >= 200: background"}};
  }
  const int start = rings.start;
  const std::string phase =
      found + " % " + std::to_string(rings.period) + " = " + std::to_string(radius % rings.period);
  if (radius % rings.period < start) {
    return {255, 0, background, {phase + " < " + std::to_string(start) + ": background"}};
  }
  double v = 0;
  for (int round = 0; round < rings.rounds; ++round) {
    v = std::tan(std::sin(std::cos(std::sin(0.1 * at.x + v))));
  }
  const double red = std::min(255.0, std::floor(255 * v));
  return {red,
          1,
          {{red, 0, 255, 255}},
          {phase + " >= " + std::to_string(start) + ": on a ring",
           "v = " + fixed(v, 4) + " after " + std::to_string(rings.rounds) + " rounds"}};
}

FilterInputs supply_circles(const Problem& problem) {
  const Rings rings = rings_of(problem.params);
  const auto tile = problem.params.get<Extent>("tile");
  const int across = divide_up(problem.size.width, tile.width);
  FilterInputs inputs;
  inputs.add_value("width", Divisor(problem.size.width));
  inputs.add_value("height", Divisor(problem.size.height));
  inputs.add_value("period", rings.period);
  inputs.add_whole("start", rings.start);
  inputs.add_whole("band", rings.band);
  inputs.add_whole("rounds", rings.rounds);
  inputs.add_value("tile_w", Divisor(tile.width));
  inputs.add_whole("tile_h", tile.height);
  inputs.add_value("tile_area", Divisor(tile.width * tile.height));
  inputs.add_value("across", Divisor(across));
  inputs.add_whole("tiled_pixels",
                   tile.area() * across * divide_up(problem.size.height, tile.height));
  return inputs;
}

ParamSpec ring_param(const char* name, const char* label, const char* help, int initial, int min,
                     int max) {
  ParamSpec spec{name, label, help, initial, static_cast<double>(min), static_cast<double>(max)};
  spec.matters = draws_rings;
  return spec;
}

}  // namespace

Filter circles_filter() {
  return {
      .name = "circles",
      .title = "Circles",
      .help = "Rings whose pixels cost far more than the rest: divergence sets its speed",
      .rank = 4,
      .params = {{.name = "shape",
                  .label = "Shape",
                  .help = "Costly rings, or one cheap disc",
                  .initial = std::string("rings"),
                  .choices = {"rings", "disc"}},
                 ring_param("period", "Period", "Pixels from one ring to the next", 100, 1, 4096),
                 ring_param("thickness", "Thickness", "A ring's width in pixels; 0 draws none", 10,
                            0, 4096),
                 ring_param("work", "Work", "Rounds of trigonometry for each ring pixel", 16, 1,
                            1024),
                 {"tile", "Tile", "The tile that the tiled variant fills before it moves on",
                  Extent{8, 8}, 1, 256}},
      .window_variant = "raster",
      .render_variant = "tiled",
      .variant_switch = "Tiling",
      .own_size = Extent{4096, 4096},
      .supply = supply_circles,
      .cpu = circles_on_cpu,
      .work_out = work_out_circles};
}

}  // namespace wg
