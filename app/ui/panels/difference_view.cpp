#include "ui/panels/difference_view.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "drawing/drawing.hpp"
#include "drawing/palette.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

/// Yours and the expected one share a scale, so that equal values look equal.
Texel value_colour(const ResultDifference& all, const std::array<double, 3>& values) {
  if (!std::isfinite(values[0] + values[1] + values[2])) return palette::not_finite;
  const auto level = [&](double value) {
    return static_cast<unsigned>(std::lround(255 * std::clamp(value / all.white, 0.0, 1.0)));
  };
  if (all.channels == 3) return opaque(level(values[0]), level(values[1]), level(values[2]));
  if (all.least >= 0 && all.greatest <= all.white && all.greatest > all.white / 4)
    return opaque(level(values[0]), level(values[0]), level(values[0]));
  return heat_colour(all.greatest > all.least ? (values[0] - all.least) / (all.greatest - all.least)
                                              : 0);
}

/// The square root keeps a small error visible beside a large one.
Texel difference_colour(const ResultDifference& all, double difference) {
  return blend(IM_COL32_BLACK, palette::vermilion,
               difference == 0 ? 0 : std::sqrt(difference / all.largest_difference));
}

std::string compared_cell_text(const ResultDifference& all, const ResultDifference::Cell& cell) {
  const auto values = [&](const std::array<double, 3>& each) {
    const std::string words = significant(each[0], 6);
    const bool is_gray = all.channels == 1 || (each[0] == each[1] && each[1] == each[2]);
    return is_gray ? words
                   : fmt::format("({}, {}, {})", words, significant(each[1], 6),
                                 significant(each[2], 6));
  };
  const std::string index = all.columns > 0 ? fmt::format("[{}][{}]", cell.element / all.columns,
                                                          cell.element % all.columns)
                                            : fmt::format("[{}]", cell.element);
  return fmt::format("{}{} is {}, and should be {}.", all.name, index, values(cell.yours),
                     values(cell.expected));
}

}  // namespace

void DifferenceView::paint() {
  std::array<std::vector<Texel>, 3> pixels;
  for (const ResultDifference::Cell& cell : shown_->cells) {
    pixels[0].push_back(value_colour(*shown_, cell.yours));
    pixels[1].push_back(value_colour(*shown_, cell.expected));
    pixels[2].push_back(difference_colour(*shown_, cell.difference));
  }
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pictures_.at(i).set(shown_->size, std::move(pixels.at(i)));
}

const ResultDifference::Cell* DifferenceView::draw_pictures(float most_height) {
  constexpr std::array names{"Yours", "Expected", "Difference"};
  const Extent size = shown_->size;
  const float gap = px(8);
  const float title = px(19);
  const float slot = std::max((ImGui::GetContentRegionAvail().x - 2 * gap) / 3, 1.0F);
  const Box shape = fitted_box(size, {0, 0, slot, std::max(most_height - title, 1.0F)});
  const Box row = reserve(title + shape.height());
  const float pitch = std::min(slot, std::max(shape.width(), px(80))) + gap;
  const ResultDifference::Cell* hovered = nullptr;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const float left = std::round(row.left + static_cast<float>(i) * pitch);
    const Box box{left, row.top + title, left + shape.width(), row.bottom};
    draw_text({left, row.top}, names.at(i), Font::Body, colours().text);
    pictures_.at(i).draw(box);
    theme().controls[std::string("result:") + names.at(i)] = {box.left, box.top, box.width(),
                                                              box.height()};
    if (!box.hovered()) continue;
    const ImVec2 mouse = ImGui::GetMousePos();
    const auto index = [](float share, int count) {
      return clamp_index(static_cast<int>(share * static_cast<float>(count)), count);
    };
    hovered = &shown_->cells[index((mouse.y - box.top) / box.height(), size.height) * size.width +
                             index((mouse.x - box.left) / box.width(), size.width)];
  }
  return hovered;
}

const ResultDifference::Cell* DifferenceView::draw_plots(float height) const {
  const std::vector<ResultDifference::Cell>& cells = shown_->cells;
  std::vector<double> places;
  std::array<std::vector<double>, 3> values;
  for (const ResultDifference::Cell& cell : cells) {
    places.push_back(static_cast<double>(cell.element));
    values[0].push_back(cell.yours[0]);
    values[1].push_back(cell.expected[0]);
    values[2].push_back(cell.difference);
  }
  const std::array<ImU32, 3> inks{colours().text, palette::sky, palette::vermilion};
  ImGui::Dummy({0, 0});
  swatch(inks[0], "Yours");
  swatch(inks[1], "Expected");
  swatch(inks[2], "Difference");
  const ResultDifference::Cell* hovered = nullptr;
  const FixedPlot plot("result:plot", std::max(height - px(34), px(60)));
  if (!plot) return hovered;
  const double low = std::min(shown_->least, 0.0);
  const double high = std::max({shown_->greatest, shown_->largest_difference, low + 1e-30});
  set_up_axis(ImAxis_X1, nullptr, -1, places.back() + 1);
  set_up_axis(ImAxis_Y1, nullptr, low - 0.08 * (high - low), high + 0.08 * (high - low));
  for (const std::size_t i : {1, 0, 2}) {
    cells.size() == 1 ? plot_point(places[0], values.at(i)[0], inks.at(i), 4)
                      : plot_line(places, values.at(i), inks.at(i));
  }
  if (const ImVec2 corner = ImPlot::GetPlotPos(), size = ImPlot::GetPlotSize();
      Box{corner.x, corner.y, corner.x + size.x, corner.y + size.y}.hovered()) {
    const double mouse = ImPlot::PixelsToPlot(ImGui::GetMousePos()).x;
    hovered = &*std::ranges::min_element(cells, {}, [&](const ResultDifference::Cell& cell) {
      return std::abs(static_cast<double>(cell.element) - mouse);
    });
  }
  return hovered;
}

void DifferenceView::draw(const ResultDifferencePtr& difference, float most_height) {
  const bool has_rows = difference->columns > 0;
  if (std::exchange(shown_, difference) != difference && has_rows) paint();
  const ResultDifference::Cell* hovered =
      has_rows ? draw_pictures(most_height) : draw_plots(std::min(most_height, px(220)));
  if (hovered != nullptr) theme().hover.help = compared_cell_text(*shown_, *hovered);
  remark("The largest difference: " +
         compared_cell_text(*shown_, *std::ranges::max_element(
                                         shown_->cells, {}, &ResultDifference::Cell::difference)));
}

}  // namespace wg
