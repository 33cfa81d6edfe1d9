// What the stepped block has read and written so far, on the picture.
#include <climits>

#include "ui/panels/step/parts.hpp"

namespace wg {
namespace {

/// Calls `visit(first, last)` for rectangles of pixels that together show `runs` of `array`.
template <class Visit>
void for_each_patch(const Job& job, const steps::Array& array, std::span<const steps::CellRun> runs,
                    Visit visit) {
  if (array.buffer != job.plan.result && !is_on_canvas(job, array)) return;
  const std::int64_t columns = array.columns > 0 ? array.columns : array.cells;
  for_each_row(runs, columns, [&](std::int64_t row, std::int64_t column, std::int64_t count) {
    const std::int64_t cell = row * columns + column;
    if (cell + count > array.cells) return;
    const auto [corner, size] = job.layout.pixels_of(cell + count - 1);
    visit(job.layout.pixels_of(cell).first,
          Point{corner.x + size.width - 1, corner.y + size.height - 1});
  });
}

/// The first and last pixel of all that the block writes, or also reads.
std::optional<std::pair<Point, Point>> reach_of(const Stepper& stepper, bool with_reads) {
  Point low{INT_MAX, INT_MAX};
  Point high{-1, -1};
  const auto widen = [&](Point first, Point last) {
    low = {std::min(low.x, first.x), std::min(low.y, first.y)};
    high = {std::max(high.x, last.x), std::max(high.y, last.y)};
  };
  const Stepping& stepping = *stepper.stepping;
  for (std::size_t i = 0; i < stepping.at_end.size(); ++i) {
    const steps::Array& array = stepper.recording().arrays[i];
    for_each_patch(*stepping.job, array, stepping.at_end[i].written, widen);
    if (with_reads) for_each_patch(*stepping.job, array, stepping.at_end[i].read, widen);
  }
  return high.x < 0 ? std::nullopt : std::optional(std::pair{low, high});
}

}  // namespace

bool is_on_canvas(const Job& job, const steps::Array& array) {
  const Layout& layout = job.layout;
  return array.buffer >= 0 && array.space == ptx::Space::Global &&
         (layout.drawing == Drawing::Texels || layout.drawing == Drawing::Picture) &&
         array.columns == layout.size.width && array.cells == layout.size.area();
}

void draw_step_marks(const Workbench& bench) {
  const Stepper& stepper = stepper_of(bench);
  if (!stepper.cursor) return;
  const Viewport& viewport = bench.viewport;
  const auto paint = [&](const std::vector<steps::ArrayView>& views,
                         std::vector<steps::CellRun> steps::ArrayView::* runs, ImU32 colour) {
    for (std::size_t i = 0; i < views.size(); ++i) {
      for_each_patch(*stepper.stepping->job, stepper.recording().arrays[i], views[i].*runs,
                     [&](Point first, Point last) {
                       const Box box = viewport.cover(first, last);
                       if (ImGui::IsRectVisible(box.min(), box.max())) fill(box, colour);
                     });
    }
  };
  // The picture is the finished one, so what the block has yet to write is covered up.
  paint(stepper.stepping->at_end, &steps::ArrayView::written, faded(IM_COL32_BLACK, 0.85F));
  paint(stepper.moment.arrays, &steps::ArrayView::read, faded(load_colour, 0.5F));
  paint(stepper.moment.arrays, &steps::ArrayView::written, faded(store_colour, 0.6F));
  paint(stepper.moment.arrays, &steps::ArrayView::just_read, opaque(60, 235, 180));
  paint(stepper.moment.arrays, &steps::ArrayView::just_written, store_colour);
  if (const auto written = reach_of(stepper, false)) {
    outline(viewport.cover(written->first, written->second), IM_COL32_WHITE, 2);
  }
}

View framing_block(const Workbench& bench, View view) {
  const auto reach = stepper_of(bench).cursor ? reach_of(stepper_of(bench), true) : std::nullopt;
  if (!reach) return view;
  const auto [first, last] = *reach;
  const Viewport& viewport = bench.viewport;
  const double zoom = 0.8 * std::min(double{viewport.box.width()} / (last.x - first.x + 1),
                                     double{viewport.box.height()} / (last.y - first.y + 1));
  view.zoom =
      std::clamp((zoom > 2 ? std::floor(zoom) : zoom) / viewport.zoom_unit, 1.0 / 256, 40.0);
  view.centre_x = (first.x + last.x + 1) / 2.0;
  view.centre_y = (first.y + last.y + 1) / 2.0;
  return view;
}

}  // namespace wg
