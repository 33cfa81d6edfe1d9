#include <climits>
#include <set>

#include "drawing/palette.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

Footprint pixels_stored(const Layout& layout, const ElementStore& store) {
  const auto [first, extent] = layout.pixels_of(store.first);
  const int width = layout.drawing == Drawing::Plot ? extent.width : store.count;
  return {first, {std::min(first.x + width, layout.size.width) - 1, first.y + extent.height - 1}};
}

std::int64_t area_of(const Footprint& pixels) {
  return Extent{pixels.last.x - pixels.first.x + 1, pixels.last.y - pixels.first.y + 1}.area();
}

/// Empty for a block whose pixels lie far apart, which has no outline worth drawing.
std::optional<Footprint> tile_of(const Inspection& inspection) {
  Footprint tile{{INT_MAX, INT_MAX}, {-1, -1}};
  std::int64_t pixels = 0;
  for (const ElementStore& store : inspection.trace->stores) {
    const Footprint stored = pixels_stored(inspection.job->layout, store);
    tile.include(stored);
    pixels += area_of(stored);
  }
  return pixels > 0 && area_of(tile) <= 2 * pixels ? std::optional(tile) : std::nullopt;
}

/// Tinted, and up close also outlined, whatever its shape.
void mark_warp(const Viewport& viewport, const Inspection& inspection, ImU32 colour) {
  constexpr std::size_t most_outlined = 1024;
  std::set<std::pair<int, int>> pixels;
  for (const ElementStore& store : inspection.trace->stores) {
    if (store.thread / warp_size != *inspection.thread / warp_size) continue;
    const auto [first, last] = pixels_stored(inspection.job->layout, store);
    fill(viewport.cover(first, last), faded(colour, 0.4F));
    if (first.y != last.y || !viewport.shows_threads()) continue;
    for (int x = first.x; x <= last.x && pixels.size() <= most_outlined; ++x)
      pixels.emplace(x, first.y);
  }
  if (pixels.size() > most_outlined) return;
  for (const auto& [x, y] : pixels) {
    const Box box = viewport.cover({x, y}, {x, y});
    if (!pixels.contains({x - 1, y})) line(box.at(0, 0), box.at(0, 1), colour, 3);
    if (!pixels.contains({x + 1, y})) line(box.at(1, 0), box.at(1, 1), colour, 3);
    if (!pixels.contains({x, y - 1})) line(box.at(0, 0), box.at(1, 0), colour, 3);
    if (!pixels.contains({x, y + 1})) line(box.at(0, 1), box.at(1, 1), colour, 3);
  }
}

void mark_halo(const Box& read, const Box& tile) {
  for (const Box& side : {Box{read.left, read.top, read.right, tile.top},
                          Box{read.left, tile.bottom, read.right, read.bottom},
                          Box{read.left, tile.top, tile.left, tile.bottom},
                          Box{tile.right, tile.top, read.right, tile.bottom}}) {
    if (side.width() > 0 && side.height() > 0) fill(side, faded(palette::green, 0.6F));
  }
  outline(read, palette::green, 3);
}

}  // namespace

void draw_inspection_marks(const Workbench& bench, const Inspection& inspection) {
  const Viewport& viewport = bench.viewport;
  const View& view = bench.scene.view;
  const BlockTrace& trace = *inspection.trace;
  const Layout& layout = inspection.job->layout;
  const bool is_over_input = layout.size == inspection.job->problem.size;
  const bool has_halo =
      is_over_input && trace.input_read && trace.counts.total(Action::SharedLoad).requests > 0;
  const bool has_window = is_over_input && !has_halo && !inspection.math.weights.empty();
  if (has_window) {
    const auto [x, y] = inspection.pixel;
    const auto [width, height] = inspection.math.window;
    const Point first{x - width / 2, y - height / 2};
    const Box window = viewport.cover(first, {first.x + width - 1, first.y + height - 1});
    outline(window, IM_COL32_BLACK, 5);
    outline(window, palette::green, 3);
  }
  // Beside a window or the array, threads are the subject only where their grid is drawn too.
  if ((has_window || view.array) && !view.grid && view.overlay == Overlay::None) return;
  // Yellow marks what the block writes, but it would be lost among an overlay's colours.
  const ImU32 colour = view.overlay == Overlay::None ? palette::yellow : IM_COL32_WHITE;
  if (const std::optional<Footprint> tile = tile_of(inspection)) {
    const Box box = viewport.cover(tile->first, tile->last);
    if (has_halo) mark_halo(viewport.cover(trace.input_read->first, trace.input_read->last), box);
    outline(box, colour, 2);
  }
  if (inspection.thread && viewport.zoom >= 1 && layout.drawing != Drawing::Plot)
    mark_warp(viewport, inspection, colour);
}

}  // namespace wg
