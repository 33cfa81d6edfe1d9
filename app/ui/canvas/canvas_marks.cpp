// What is written and outlined on the picture: indices, values and the inspected thread.
#include <algorithm>
#include <cstdio>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

/// Readable on any picture.
void plate(ImVec2 at, const std::string& words, ImVec2 anchor) {
  const ImVec2 size = text_size(words, Font::Small);
  const ImVec2 corner{at.x - size.x * anchor.x, at.y - size.y * anchor.y};
  fill(Box{corner.x, corner.y, corner.x + size.x, corner.y + size.y}.inset(-px(1.5F)),
       IM_COL32(0, 0, 0, 150), px(3));
  draw_text(corner, words, Font::Small, IM_COL32_WHITE);
}

template <class Visit>
void for_visible_pixels(const Workbench& bench, const Visit& visit) {
  const Viewport& viewport = bench.viewport;
  const double left = bench.shows_wipe() ? bench.scene.view.wipe : 0;
  const Point first = viewport.pixel_at(viewport.box.at(left, 0));
  const Point last = viewport.pixel_at(viewport.box.max());
  for (int y = std::max(first.y, 0); y <= last.y; ++y) {
    for (int x = std::max(first.x, 0); x <= last.x; ++x) visit(Point{x, y});
  }
}

void label_blocks(const Workbench& bench, const OverlayMap& map) {
  const Viewport& viewport = bench.viewport;
  const Launch& launch = map.job->plan.launches.at(map.pass);
  const int width = launch.block.x;
  const int height = launch.block.y;
  if (!covers_result(*map.job, map.pass) || width * viewport.zoom < px(60) ||
      height * viewport.zoom < px(40))
    return;
  const Point first = viewport.pixel_at(viewport.box.min());
  const Point last = viewport.pixel_at(viewport.box.max());
  for (int y = std::max(first.y / height, 0); y <= std::min(last.y / height, launch.grid.y - 1);
       ++y) {
    for (int x = std::max(first.x / width, 0); x <= std::min(last.x / width, launch.grid.x - 1);
         ++x) {
      const Cell* cell = map.at({x * width, y * height});
      if (cell == nullptr || cell->block == 0) continue;
      const ImVec2 corner = viewport.to_screen(x * width, y * height);
      plate({corner.x + px(6), corner.y + px(6)}, place_text(launch.grid.place_of(cell->block - 1)),
            {0, 0});
    }
  }
}

void label_threads(const Workbench& bench, const OverlayMap& map) {
  const Dim3 block = map.job->plan.launches.at(map.pass).block;
  for_visible_pixels(bench, [&](Point pixel) {
    const Cell* cell = map.at(pixel);
    if (cell == nullptr || cell->state == Cell::Untraced) return;
    plate(bench.viewport.cover(pixel, pixel).at(0.5, 0.27),
          place_text(block.place_of(cell->thread)), {0.5F, 0.5F});
  });
}

void label_values(const Workbench& bench) {
  const Image& patch = bench.display.patch;
  const Point corner = bench.display.patch_corner;
  if (patch.rgba.empty()) return;
  const Shown& shown = *bench.results().shown;
  const bool roomy = bench.viewport.zoom >= px(84);
  for_visible_pixels(bench, [&](Point pixel) {
    const Point at{pixel.x - corner.x, pixel.y - corner.y};
    if (!patch.size.contains(at)) return;
    const std::uint8_t* bytes = &patch.rgba[std::size_t{4} * (at.y * patch.size.width + at.x)];
    std::string value = std::to_string(bytes[0]);
    if (bytes[0] != bytes[1] || bytes[1] != bytes[2]) {
      std::array<char, 8> hex{};
      std::snprintf(hex.data(), hex.size(), "%02x%02x%02x", bytes[0], bytes[1], bytes[2]);
      value = roomy ? value + " " + std::to_string(bytes[1]) + " " + std::to_string(bytes[2])
                    : hex.data();
    }
    if (shown.rendered.elements && shown.job->plan.result_buffer().element.channels == 1) {
      const auto element = shown.job->layout.element_at(pixel);
      if (!element) return;
      value = significant(
          values_at(shown.job->plan.result_buffer(), *shown.rendered.elements, *element).front(),
          roomy ? 5 : 3);
    } else if (shown.rendered.drawn.drawing == Drawing::HeatMap) {
      return;  // its colours are not its values
    }
    const ImU32 ink = bench.scene.view.overlay == Overlay::None
                          ? ink_on(opaque(bytes[0], bytes[1], bytes[2]))
                          : IM_COL32_WHITE;
    draw_text(bench.viewport.cover(pixel, pixel).at(0.5, 0.7), value, Font::Small, ink,
              {0.5F, 0.5F});
  });
}

/// The ends of both axes, outside the plot. A lone element is written out instead.
void label_plot(const Viewport& viewport, const Shown& shown) {
  const Layout& layout = shown.job->layout;
  const Drawn& drawn = shown.rendered.drawn;
  const Box box = viewport.cover({0, 0}, {layout.size.width - 1, layout.size.height - 1});
  if (layout.elements == 1 && shown.rendered.elements) {
    const Buffer& result = shown.job->plan.result_buffer();
    const double value = values_at(result, *shown.rendered.elements, 0).front();
    fill(box, palette::plot_ground);
    draw_text(box.middle(), result.name + " = " + significant(value, 9), Font::Large,
              IM_COL32_WHITE, {0.5F, 0.5F});
    return;
  }
  const auto label = [](ImVec2 at, const std::string& words, ImVec2 anchor) {
    draw_text(at, words, Font::Mono, IM_COL32(200, 204, 212, 255), anchor);
  };
  outline(box, IM_COL32(120, 124, 134, 255));
  label({box.left - px(6), box.top}, significant(drawn.greatest), {1, 0});
  label({box.left - px(6), box.bottom}, significant(drawn.least), {1, 1});
  label({box.left, box.bottom + px(4)}, "[0]", {0, 0});
  if (layout.elements > 1) {
    label({box.right, box.bottom + px(4)}, "[" + std::to_string(layout.elements - 1) + "]", {1, 0});
  }
}

}  // namespace

void draw_canvas_marks(const Workbench& bench) {
  const Results& results = bench.results();
  const Viewport& viewport = bench.viewport;
  const View& view = bench.scene.view;
  const Layout& layout = results.job()->layout;
  const bool is_plot = layout.drawing == Drawing::Plot;
  if (is_plot) label_plot(viewport, *results.shown);
  draw_step_marks(bench);
  if (view.array) draw_array_marks(bench);
  if (results.inspection && results.inspection->pixel != no_pixel &&
      (bench.viewport.hovered || view.pixel || bench.shows(Panel::Inspect))) {
    if (results.inspection->trace && !bench.shows(Panel::Step))
      draw_inspection_marks(bench, *results.inspection);
    const Point pixel = results.inspection->pixel;
    Box box = viewport.cover(pixel, pixel);
    box = box.inset(std::min(0.0F, (box.width() - px(6)) / 2));
    outline(box, IM_COL32_BLACK, 4);
    outline(box, IM_COL32_WHITE, 2);
  }
  if (is_plot) return;
  if (view.grid && results.overlay) {
    viewport.shows_values() ? label_threads(bench, *results.overlay)
                            : label_blocks(bench, *results.overlay);
  }
  if (viewport.shows_values() && view.compare != Compare::Difference) label_values(bench);
}

}  // namespace wg
