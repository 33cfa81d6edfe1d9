// The input picture as the array that it is in memory.
#include <fmt/core.h>

#include "core/text.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

/// The elements on show: those around the pinned or the hovered pixel.
struct ArrayStretch {
  Extent size;
  std::int64_t chosen = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;

  Point pixel_of(std::int64_t index) const {
    return {static_cast<int>(index % size.width), static_cast<int>(index / size.width)};
  }
};

/// Empty where the canvas shows no picture of the input's shape.
std::optional<ArrayStretch> stretch_on_show(const Workbench& bench) {
  const Job& job = *bench.results().job();
  const Extent size = job.picture->size();
  if (job.picture->request().is_blank() || job.layout.size != size) return {};
  const Point pixel = bench.scene.view.pixel.value_or(bench.viewport.hovered.value_or(Point{}));
  const std::int64_t chosen = std::int64_t{clamp_index(pixel.y, size.height)} * size.width +
                              clamp_index(pixel.x, size.width);
  const auto fitting = static_cast<std::int64_t>((bench.viewport.box.width() - px(24)) / px(72));
  const std::int64_t count = std::clamp<std::int64_t>(fitting, 1, size.area());
  return ArrayStretch{size, chosen,
                      std::clamp<std::int64_t>(chosen - count / 2, 0, size.area() - count), count};
}

}  // namespace

void draw_array_strip(Workbench& bench) {
  const std::optional<ArrayStretch> stretch = stretch_on_show(bench);
  legend_title("Array");
  if (!stretch) return legend_phrase("This result is no picture of the input.");
  const Point chosen = stretch->pixel_of(stretch->chosen);
  const bool is_hidden = bench.hides(Topic::Pixel);
  legend_phrase(is_hidden ? hidden_note
                          : fmt::format("Pixel {} is element {} * {} + {} = {}, of {}.",
                                        to_text(chosen), chosen.y, stretch->size.width, chosen.x,
                                        stretch->chosen, stretch->size.area()),
                colours().text);
  const Box row = reserve(px(78));
  const auto count = static_cast<double>(stretch->count);
  for (std::int64_t i = 0; i < stretch->count; ++i) {
    const std::int64_t index = stretch->first + i;
    const Point pixel = stretch->pixel_of(index);
    const float left = row.at(static_cast<double>(i) / count, 0).x;
    const Box cell{left, row.top + px(20), left + row.width() / static_cast<float>(count) - px(2),
                   row.bottom - px(20)};
    const std::uint8_t* rgba = bench.results().job()->picture->rgba() + 4 * index;
    fill(cell, opaque(rgba[0], rgba[1], rgba[2]));
    const ImU32 ink = index == stretch->chosen ? colours().text : colours().dim;
    if (index == stretch->chosen) outline(cell, ink, 2);
    if (pixel.x == 0 && i > 0)
      line({left - px(2), row.top}, {left - px(2), row.bottom}, colours().accent, 3);
    draw_text({cell.middle().x, row.top}, is_hidden ? hidden_figure : fmt::format("[{}]", index),
              Font::Mono, ink, {0.5F, 0});
    draw_text({cell.middle().x, row.bottom}, to_text(pixel), Font::Small, ink, {0.5F, 1});
  }
}

void draw_array_marks(const Workbench& bench) {
  const std::optional<ArrayStretch> stretch = stretch_on_show(bench);
  if (!stretch) return;
  const std::int64_t end = stretch->first + stretch->count;
  for (std::int64_t index = stretch->first; index < end;) {
    const Point first = stretch->pixel_of(index);
    index = std::min(end, index + stretch->size.width - first.x);
    const Box box = bench.viewport.cover(first, stretch->pixel_of(index - 1));
    outline(box, IM_COL32_BLACK, 5);
    outline(box, colours().accent, 3);
  }
}

}  // namespace wg
