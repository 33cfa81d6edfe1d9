#include "filters/filter.hpp"

#include <algorithm>

#include "filters/cpu_rows.hpp"

namespace wg {
namespace {

using Bins = std::array<unsigned, 256>;

void count_on_cpu(const Problem& problem, const CpuRun& run) {
  const int width = problem.size.width;
  std::vector<Bins> of_rows(problem.size.height);
  for_each_row(problem.size, run, [&](std::int64_t y) {
    const std::uint8_t* levels = static_cast<const std::uint8_t*>(run.input) + y * width;
    for (int x = 0; x < width; ++x) ++of_rows[y][levels[x]];
  });
  Bins bins{};
  for (const Bins& row : of_rows) std::ranges::transform(bins, row, bins.begin(), std::plus());
  std::ranges::copy(bins, run.result<unsigned>());
}

ExactElements exact_histogram(const LumaPlane& p, ElementList elements) {
  Bins bins{};
  for (std::int64_t i = 0; i < p.size.area(); ++i) ++bins.at(p.level_at(i));
  ExactElements counts;
  for (const std::int64_t bin : elements) counts.values.push_back(bins.at(bin));
  return counts;
}

Sources histogram_sources(const Problem& /*problem*/, const LumaPlane& p, std::int64_t bin) {
  Sources made{{"count of round(255 P) = " + std::to_string(bin)}};
  for (int y = 0; y < p.size.height; ++y) {
    bool in_run = false;
    for (int x = 0; x < p.size.width; ++x) {
      const bool counts = p.level_at(std::int64_t{y} * p.size.width + x) == bin;
      if (counts && in_run) ++made.patches.back().size.width;
      if (counts && !in_run) made.patches.push_back({{x, y}, {}});
      in_run = counts;
    }
  }
  return made;
}

}  // namespace

Filter histogram_filter() {
  return {.name = "histogram",
          .title = "Histogram",
          .help = "How many pixels have each of 256 levels: atomics, contention and privatisation",
          .rank = 11,
          .cpu_input = Input::Gray,
          .cpu = count_on_cpu,
          .exact = exact_histogram,
          .sources = histogram_sources};
}

}  // namespace wg
