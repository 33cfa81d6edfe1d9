#include "ui/panels/roofline.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "ui/panels/sweep_view.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

struct RoofPoint {
  int number;
  double intensity;  ///< operations per requested byte
  double gflops;
};

std::vector<RoofPoint> roof_points(const SweepResult& times, const SweepResult& estimates) {
  std::vector<RoofPoint> points;
  for (int i = 0; i < std::ssize(times.rows); ++i) {
    const SweepRow& row = times.rows[i];
    const Estimate* estimate = estimates.rows.at(i).estimate.get();
    if (row.time.samples == 0 || estimate == nullptr) continue;
    const Job& job = *row.job;
    const double flops = job.reference() != nullptr && job.reference()->flops != nullptr
                             ? job.reference()->flops(job.problem.params, job.name()) *
                                   static_cast<double>(job.problem.size.area())
                             : estimate->traffic.flops;
    if (flops == 0 || estimate->traffic.requested_bytes == 0) continue;
    points.push_back(
        {i + 1, flops / estimate->traffic.requested_bytes, flops / row.time.median_ms / 1e6});
  }
  return points;
}

/// Both run from one power of ten to another.
ImPlotRect roof_axes(const std::vector<RoofPoint>& points, const Ceilings& ceilings) {
  const auto below = [](double value) { return std::pow(10, std::floor(std::log10(value))); };
  ImPlotRect axes(0.1, 1000, below(ceilings.gflops), 10 * below(1.25 * ceilings.gflops));
  for (const RoofPoint& point : points) {
    axes.X = {std::min(axes.X.Min, below(point.intensity)),
              std::max(axes.X.Max, 10 * below(point.intensity))};
    axes.Y = {std::min(axes.Y.Min, below(point.gflops)),
              std::max(axes.Y.Max, 10 * below(point.gflops))};
  }
  axes.Y.Min = std::min(axes.Y.Min, below(ceilings.copy_gb_s * axes.X.Min));
  return axes;
}

void plot_roof(const ImPlotRange& across, const char* name, double gb_s, double gflops,
               ImU32 colour) {
  plot_line(std::array{across.Min, gflops / gb_s, across.Max},
            std::array{across.Min * gb_s, gflops, gflops}, colour);
  const ImVec2 ridge = ImPlot::PlotToPixels(gflops / gb_s, gflops);
  draw_text({ridge.x, ridge.y - px(2)}, name, Font::Small, colour, {0.5F, 1});
}

void plot_roof_points(const std::vector<RoofPoint>& points, ImU32 colour) {
  std::vector<ImVec2> labels;
  for (const RoofPoint& point : points) {
    plot_point(point.intensity, point.gflops, colour, 4);
    ImVec2 place = ImPlot::PlotToPixels(point.intensity, point.gflops);
    place.x += px(8);
    const auto collides = [&](ImVec2 other) {
      return std::abs(other.x - place.x) < px(9) && std::abs(other.y - place.y) < px(12);
    };
    while (std::ranges::any_of(labels, collides)) place.x += px(10);
    labels.push_back(place);
    draw_text(place, std::to_string(point.number), Font::Small, colours().text, {0, 0.5F});
  }
}

}  // namespace

void draw_roofline(const SweepResult& times, const SweepResult& estimates) {
  const std::vector<RoofPoint> points = roof_points(times, estimates);
  if (points.empty() || !times.ceilings) return;
  constexpr double wavefront_bytes = 128;
  const Card& card = *estimates.estimated_for;
  const auto [copy_gb_s, gflops] = *times.ceilings;
  const double l1_gb_s =
      wavefront_bytes * card.sms * card.clock_mhz / 1e3 / card.rates.wavefront_cycles;

  heading("Roofline");
  const float height = std::clamp(ImGui::GetContentRegionAvail().y - px(66), px(170), px(320));
  if (const FixedPlot plot("roofline", height); plot) {
    const ImPlotRect axes = roof_axes(points, *times.ceilings);
    ImPlot::SetupAxisScale(ImAxis_X1, ImPlotScale_Log10);
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    set_up_axis(ImAxis_X1, "operations per byte of global memory", axes.X.Min, 1.6 * axes.X.Max);
    set_up_axis(ImAxis_Y1, "GFLOP/s", axes.Y.Min, 1.6 * axes.Y.Max);
    plot_roof(axes.X, "L1", l1_gb_s, gflops, colours().dim);
    plot_roof(axes.X, "DRAM", copy_gb_s, gflops, colours().text);
    plot_roof_points(points, origin_colour(times, colours().accent));
  }
  remark("Tiling moves a point to the right. A point above the DRAM slope (" + rounded(copy_gb_s) +
         " GB/s) gets its data from caches. The flat top is " + grouped(std::llround(gflops)) +
         " GFLOP/s.");
}

}  // namespace wg
