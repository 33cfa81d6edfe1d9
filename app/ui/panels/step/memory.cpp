// Each shared array as a grid that fills, and the global buffers that the canvas does not show.
#include "core/text.hpp"
#include "model/requests.hpp"
#include "ui/panels/step/parts.hpp"

namespace wg {
namespace {

constexpr float grid_title_height = 20;

/// The rows of an array that are drawn.
struct CellGrid {
  int index = 0;  ///< in `Recording::arrays`
  std::int64_t columns = 1;
  std::int64_t first_row = 0;
  std::int64_t rows = 1;
  std::int64_t lead = 0;  ///< empty places before the first cell, which put it under its bank
  bool by_bank = false;
  ImVec2 corner, cell;

  float heading() const { return px(grid_title_height + (by_bank ? 14 : 0)); }
  ImVec2 cell_within(ImVec2 room) const {
    const float width = std::min(room.x / static_cast<float>(columns), px(48));
    const float height =
        std::min({(room.y - heading()) / static_cast<float>(rows), std::max(width, px(8)), px(28)});
    return {std::min(width, std::max(2.2F * height, px(8))), std::max(height, 0.0F)};
  }
  Box cover(std::int64_t row, std::int64_t column, std::int64_t count = 1) const {
    const float left = corner.x + cell.x * static_cast<float>(column);
    const float top = corner.y + cell.y * static_cast<float>(row - first_row);
    const float gap = std::min(cell.x, cell.y) >= px(5) ? 1 : 0;
    return {std::round(left), std::round(top),
            std::round(left + std::max(cell.x * static_cast<float>(count), 1.0F)) - gap,
            std::round(top + std::max(cell.y, 1.0F)) - gap};
  }
  /// Visits each cell of `runs`; or, where they are too small to tell apart, each row's stretch.
  template <class Visit>
  void for_each(std::vector<steps::CellRun> runs, Visit visit) const {
    for (steps::CellRun& run : runs) run.first += lead;
    for_each_row(runs, columns, [&](std::int64_t row, std::int64_t column, std::int64_t count) {
      const auto stride = static_cast<std::int64_t>(std::ceil(1 / std::max(cell.x, 1e-6F)));
      for (std::int64_t i = 0; i < count; i += stride) {
        visit(cover(row, column + i, std::min(stride, count - i)),
              row * columns + column + i - lead);
      }
    });
  }
};

CellGrid grid_of(const steps::Array& array, int index, bool banks) {
  CellGrid grid{index, array.columns};
  constexpr int all_banks = bank_count * bank_bytes;
  if (array.is_shared()) {
    grid.by_bank = banks && all_banks % array.cell_bytes == 0;
    if (grid.by_bank) {
      grid.columns = all_banks / array.cell_bytes;
      grid.lead = array.start % all_banks / array.cell_bytes;
    }
    grid.rows = divide_up(grid.lead + array.cells, grid.columns);
    return grid;
  }
  // A few cells of one long row are better folded, as is a 1D buffer.
  const std::int64_t reach = array.end_reached - array.first_reached;
  if (reach <= grid.columns || grid.columns == 0) {
    grid.columns = std::min<std::int64_t>(array.cells, warp_size);
    while (grid.columns * grid.columns < reach) grid.columns *= 2;
  }
  grid.first_row = array.first_reached / grid.columns;
  grid.rows = divide_up(array.end_reached, grid.columns) - grid.first_row;
  return grid;
}

double value_at(const steps::Array& array, const steps::ArrayView& view, std::int64_t cell) {
  if (array.cell_bytes < bytes_of(array.scalar)) return 0;
  return read_scalar(array.scalar, &view.contents.at(cell * array.cell_bytes));
}

bool has_cell(std::span<const steps::CellRun> runs, std::int64_t cell) {
  const auto after = std::ranges::upper_bound(runs, cell, {}, &steps::CellRun::first);
  return after != runs.begin() && cell < after[-1].first + after[-1].count;
}

/// Returns the cell that the mouse is on.
std::optional<std::int64_t> draw_shared_cells(const CellGrid& grid, const steps::Array& array,
                                              const steps::ArrayView& view) {
  std::optional<std::int64_t> hovered;
  grid.for_each({{0, array.cells}}, [&](const Box& box, std::int64_t cell) {
    const bool is_written = has_cell(view.written, cell);
    const double value = value_at(array, view, cell);
    const double share = (value - array.least) / (array.greatest - array.least);
    ImU32 colour =
        is_written ? blend(palette::blue, opaque(205, 232, 250), std::isfinite(share) ? share : 0.0)
                   : colours().raised;
    if (has_cell(view.just_read, cell)) colour = is_written ? load_colour : fault_colour;
    if (has_cell(view.just_written, cell)) colour = store_colour;
    fill(box, colour);
    if (is_written && grid.cell.x >= px(24) && grid.cell.y >= px(12)) {
      draw_text(box.middle(), short_number(value, static_cast<std::size_t>(grid.cell.x / px(7.5F))),
                Font::Small, ink_on(colour), {0.5F, 0.5F});
    }
    if (!box.hovered()) return;
    hovered = cell;
    ImGui::BeginTooltip();
    text(fmt::format("{} {}, in bank {}", array.element_at(cell * array.cell_bytes),
                     is_written ? fmt::format("= {:.7g}", value) : "is not written yet",
                     array.bank_at(cell * array.cell_bytes)));
    remark("A click goes to the thread that wrote it.");
    ImGui::EndTooltip();
  });
  if (!grid.by_bank) return hovered;
  for (std::int64_t column = 0, named = -1; column < grid.columns; ++column) {
    const std::int64_t bank = column * array.cell_bytes / bank_bytes;
    if (bank % (grid.cell.x >= px(17) ? 1 : 4) != 0 || std::exchange(named, bank) == bank) continue;
    draw_text(grid.cover(0, column).at(0.5, 0), std::to_string(bank), Font::Small, colours().dim,
              {0.5F, 1});
  }
  return hovered;
}

/// Returns the written cell that the mouse is on.
std::optional<std::int64_t> draw_global_cells(const CellGrid& grid, const steps::Array& array,
                                              const steps::ArrayView& view) {
  const auto paint = [&](const std::vector<steps::CellRun>& runs, ImU32 colour) {
    grid.for_each(runs, [&](const Box& box, std::int64_t /*cell*/) { fill(box, colour); });
  };
  const std::int64_t first = grid.first_row * grid.columns;
  if (std::min(grid.cell.x, grid.cell.y) >= px(5)) {
    paint({{first, std::min(grid.rows * grid.columns, array.cells - first)}}, colours().raised);
  } else {
    const Box last = grid.cover(grid.first_row + grid.rows - 1, grid.columns - 1);
    fill({grid.corner.x, grid.corner.y, last.right, last.bottom}, colours().raised);
  }
  paint(view.read, faded(load_colour, 0.5F));
  paint(view.written, faded(store_colour, 0.5F));
  paint(view.just_read, load_colour);
  paint(view.just_written, store_colour);
  std::optional<std::int64_t> hovered;
  grid.for_each(view.written, [&](const Box& box, std::int64_t cell) {
    if (box.hovered()) hovered = cell;
  });
  if (hovered)
    theme().hover.help =
        "A click goes to the thread that wrote " + array.element_at(*hovered * array.cell_bytes);
  return hovered;
}

std::string progress_text(const steps::Array& array, const steps::ArrayView& now,
                          const steps::ArrayView& at_end) {
  const std::string read = grouped(cells_in(now.read)) + " read";
  const std::string written = grouped(cells_in(now.written)) + " written";
  if (array.is_shared()) {
    return fmt::format("shared {}: {} of {} written", array.name, grouped(cells_in(now.written)),
                       grouped(array.cells));
  }
  return array.name + ": " +
         (at_end.written.empty() ? read
          : at_end.read.empty()  ? written
                                 : read + ", " + written);
}

/// Places the grids in as many columns as give the smallest cell the most room. Returns that room.
float arrange(std::vector<CellGrid>& grids, const Box& room) {
  const int count = static_cast<int>(grids.size());
  float best = -1;
  float best_width = 0;
  for (int across = 1; across <= count; ++across) {
    const ImVec2 slot{(room.width() + px(10)) / static_cast<float>(across) - px(10),
                      room.height() / static_cast<float>(divide_up(count, across)) - px(4)};
    float least = FLT_MAX;
    for (const CellGrid& grid : grids) {
      least = std::min(least, grid.cell_within(slot).x * grid.cell_within(slot).y);
    }
    if (least <= best) continue;
    best = least;
    best_width = slot.x;
    for (int i = 0; i < count; ++i) {
      const int row = i / across;
      grids[i].cell = grids[i].cell_within(slot);
      grids[i].corner = {
          room.left + (slot.x + px(10)) * static_cast<float>(i % across),
          room.top + (slot.y + px(4)) * static_cast<float>(row) + grids[i].heading()};
    }
  }
  return best_width;
}

}  // namespace

void draw_step_memory(Workbench& bench) {
  const Stepper& stepper = stepper_of(bench);
  const std::vector<steps::Array>& arrays = stepper.recording().arrays;
  const auto progress = [&](int i) {
    return progress_text(arrays[i], stepper.moment.arrays[i], stepper.stepping->at_end[i]);
  };
  std::vector<CellGrid> grids;
  ImGui::Dummy({0, 0});
  bool has_legend = false;
  // Where room is short, the grids get it all.
  const bool is_short =
      ImGui::GetContentRegionAvail().y > px(40) && ImGui::GetContentRegionAvail().y < px(100);
  for (int i = 0; i < std::ssize(arrays); ++i) {
    if (!arrays[i].is_drawn()) continue;
    if (is_on_canvas(*stepper.stepping->job, arrays[i])) {
      if (is_short) continue;
      swatch(stepper.stepping->at_end[i].written.empty() ? load_colour : store_colour, progress(i));
      has_legend = true;
    } else {
      grids.push_back(grid_of(arrays[i], i, bench.scene.view.step_banks));
    }
  }
  if (grids.empty()) return;
  if (!has_legend) ImGui::SameLine(0, 0);
  const float width = arrange(grids, reserve(std::max(ImGui::GetContentRegionAvail().y, 1.0F)));
  for (const CellGrid& grid : grids) {
    const steps::Array& array = arrays[grid.index];
    const steps::ArrayView& view = stepper.moment.arrays[grid.index];
    draw_text({grid.corner.x, grid.corner.y - grid.heading()},
              fitted(progress(grid.index), Font::Strong, width), Font::Strong, colours().text);
    if (grid.cell.x <= 0 || grid.cell.y <= 0) continue;
    const std::optional<std::int64_t> cell = array.is_shared()
                                                 ? draw_shared_cells(grid, array, view)
                                                 : draw_global_cells(grid, array, view);
    theme().controls["step-cell:" + array.name] = {grid.corner.x, grid.corner.y, grid.cell.x,
                                                   grid.cell.y};
    if (cell && ImGui::IsMouseClicked(0))
      return go_to_writer_in_block(bench, grid.index, *cell * array.cell_bytes);
  }
}

}  // namespace wg
