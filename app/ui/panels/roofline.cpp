#include "ui/panels/roofline.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "ui/panels/sweep_view.hpp"
#include "ui/widgets/charts.hpp"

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

/// Both run over powers of ten.
struct RoofAxes {
  Box plot;
  int left = -1;
  int right = 3;
  int bottom = 0;
  int top = 0;

  ImVec2 at(double intensity, double gflops) const {
    return plot.at((std::log10(intensity) - left) / (right - left),
                   (top - std::log10(gflops)) / (top - bottom));
  }
};

RoofAxes roof_axes(const std::vector<RoofPoint>& points, const Ceilings& ceilings, const Box& box) {
  const auto below = [](double value) { return static_cast<int>(std::floor(std::log10(value))); };
  RoofAxes axes{{box.left + px(56), box.top + px(24), box.right - px(18), box.bottom - px(36)}};
  axes.top = below(1.25 * ceilings.gflops) + 1;
  axes.bottom = axes.top - 1;
  for (const RoofPoint& point : points) {
    axes.left = std::min(axes.left, below(point.intensity));
    axes.right = std::max(axes.right, below(point.intensity) + 1);
    axes.top = std::max(axes.top, below(point.gflops) + 1);
    axes.bottom = std::min(axes.bottom, below(point.gflops));
  }
  axes.bottom = std::min(axes.bottom, below(ceilings.copy_gb_s) + axes.left);
  return axes;
}

void draw_roof_axes(const RoofAxes& axes, const Box& box) {
  const auto label = [](int power) {
    return power < 0 ? fixed(std::pow(10, power), -power)
                     : grouped(std::llround(std::pow(10, power)));
  };
  const Box& plot = axes.plot;
  for (int power = axes.bottom; power <= axes.top; ++power) {
    const float y = axes.at(1, std::pow(10, power)).y;
    line({plot.left, y}, {plot.right, y}, colours().line);
    draw_text({plot.left - px(5), y}, label(power), Font::Small, colours().dim, {1, 0.5F});
  }
  for (int power = axes.left; power <= axes.right; ++power) {
    draw_text({axes.at(std::pow(10, power), 1).x, plot.bottom + px(4)}, label(power), Font::Small,
              colours().dim, {0.5F, 0});
  }
  draw_text(box.min(), "GFLOP/s", Font::Small, colours().dim);
  draw_text({plot.middle().x, box.bottom}, "operations per byte requested from global memory",
            Font::Small, colours().dim, {0.5F, 1});
}

void draw_roof_slope(const RoofAxes& axes, const char* name, double gb_s, double gflops,
                     ImU32 colour) {
  const double start = std::pow(10, axes.left);
  const ImVec2 ridge = axes.at(gflops / gb_s, gflops);
  line(axes.at(start, start * gb_s), ridge, colour, 2);
  line(ridge, {axes.plot.right, ridge.y}, colour, 2);
  draw_text({ridge.x, ridge.y - px(2)}, name, Font::Small, colour, {0.5F, 1});
}

void draw_roof_points(const RoofAxes& axes, const std::vector<RoofPoint>& points, ImU32 colour) {
  std::vector<ImVec2> labels;
  for (const RoofPoint& point : points) {
    const ImVec2 centre = axes.at(point.intensity, point.gflops);
    ImVec2 place{centre.x + px(8), centre.y};
    const auto collides = [&](ImVec2 other) {
      return std::abs(other.x - place.x) < px(9) && std::abs(other.y - place.y) < px(12);
    };
    while (std::ranges::any_of(labels, collides)) place.x += px(10);
    labels.push_back(place);
    dot(centre, colour, 4);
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
  const Box box = reserve(std::clamp(ImGui::GetContentRegionAvail().y - px(66), px(170), px(320)));
  const RoofAxes axes = roof_axes(points, *times.ceilings, box);
  draw_roof_axes(axes, box);
  draw_roof_slope(axes, "L1", l1_gb_s, gflops, colours().dim);
  draw_roof_slope(axes, "DRAM", copy_gb_s, gflops, colours().text);
  draw_roof_points(axes, points, origin_colour(times, colours().accent));
  remark("Tiling moves a point right. One above the DRAM slope (" + rounded(copy_gb_s) +
         " GB/s) is served by caches. The top is " + grouped(std::llround(gflops)) + " GFLOP/s.");
}

}  // namespace wg
