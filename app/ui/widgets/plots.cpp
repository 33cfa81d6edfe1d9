#include "ui/widgets/plots.hpp"

#include <algorithm>

namespace wg {
namespace {

ImPlotSpec drawn_in(ImU32 colour, float line_width, float marker_radius = 0) {
  ImPlotSpec spec;
  spec.LineColor = ImGui::ColorConvertU32ToFloat4(colour);
  spec.LineWeight = px(line_width);
  spec.Marker = marker_radius > 0 ? ImPlotMarker_Circle : ImPlotMarker_None;
  spec.MarkerSize = px(marker_radius);
  return spec;
}

}  // namespace

FixedPlot::FixedPlot(const std::string& id, float height, ImPlotFlags flags)
    : id_(id),
      is_open_(ImPlot::BeginPlot(
          ("##" + id).c_str(), {std::max(ImGui::GetContentRegionAvail().x, 1.0F), height},
          ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame | flags)) {}

FixedPlot::~FixedPlot() {
  if (!is_open_) return;
  ImPlot::EndPlot();
  finish_control(id_, {});
}

void set_up_axis(ImAxis axis, const char* title, double least, double most, ImPlotAxisFlags flags) {
  if (title != nullptr) theme().shown_text.append(title).push_back('\n');
  ImPlot::SetupAxis(axis, title, ImPlotAxisFlags_NoTickMarks | ImPlotAxisFlags_NoHighlight | flags);
  ImPlot::SetupAxisLimits(axis, least, most, ImPlotCond_Always);
}

void plot_line(std::span<const double> xs, std::span<const double> ys, ImU32 colour) {
  ImPlot::PlotLine("##line", xs.data(), ys.data(), static_cast<int>(xs.size()),
                   drawn_in(colour, 2));
}

void plot_point(double x, double y, ImU32 colour, float radius) {
  ImPlot::PlotScatter("##point", &x, &y, 1, drawn_in(colour, 1, radius));
}

void sparkline(const std::string& id, std::span<const double> values, std::size_t slots,
               float height) {
  const double low = values.empty() ? 0 : std::min(0.0, std::ranges::min(values));
  const double high = values.empty() ? 1 : std::max({0.0, std::ranges::max(values), low + 1e-12});
  const double last = static_cast<double>(std::max<std::size_t>(slots, 2) - 1);
  const double margin = 0.15 * (high - low);
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2{0, 0});
  if (const FixedPlot plot(id, height); plot) {
    set_up_axis(ImAxis_X1, nullptr, -0.02 * last, 1.02 * last, ImPlotAxisFlags_NoDecorations);
    set_up_axis(ImAxis_Y1, nullptr, low - margin, high + margin, ImPlotAxisFlags_NoDecorations);
    plot_line(std::array{0.0, last}, std::array{0.0, 0.0}, colours().line);
    ImPlot::PlotLine("##values", values.data(), static_cast<int>(values.size()), 1, 0,
                     drawn_in(colours().accent, 1.5F, slots < 64 ? 2 : 0));
  }
  ImPlot::PopStyleVar();
}

}  // namespace wg
