#include "filters/filter.hpp"

#include <numeric>

#include "filters/cpu_rows.hpp"

namespace wg {
namespace {

/// The kernels' three steps, with a row for a section.
void scan_on_cpu(const Problem& problem, const CpuRun& run) {
  const int width = problem.size.width;
  std::vector<double> before = row_sums(problem.size, run);
  std::exclusive_scan(before.begin(), before.end(), before.begin(), 0.0);
  for_each_row(problem.size, run, [&](std::int64_t y) {
    const float* input = static_cast<const float*>(run.input) + y * width;
    float* output = run.result<float>() + y * width;
    double sum = before[y];
    for (int x = 0; x < width; ++x) output[x] = static_cast<float>(sum += input[x]);
  });
}

ExactElements exact_scan(const LumaPlane& p, ElementList elements) {
  ExactElements sums{.tolerance = 1e-4};
  double sum = 0;
  std::int64_t next = 0;
  for (const std::int64_t element : elements) {
    while (next <= element) sum += p.at(next++);
    sums.values.push_back(sum);
  }
  return sums;
}

Sources scan_sources(const Problem& /*problem*/, const LumaPlane& p, std::int64_t element) {
  const auto row = static_cast<int>(element / p.size.width);
  Sources made{{element == 0 ? "P[0]" : "P[0] + … + P[" + std::to_string(element) + "]"},
               {{{0, row}, {static_cast<int>(element % p.size.width) + 1, 1}}}};
  if (row > 0) made.patches.push_back({{}, {p.size.width, row}});
  return made;
}

}  // namespace

Filter scan_filter() {
  return {.name = "scan",
          .title = "Scan",
          .help = "The running sums of luminance, row after row: rounds against work",
          .rank = 12,
          .cpu_input = Input::Luma,
          .cpu = scan_on_cpu,
          .exact = exact_scan,
          .sources = scan_sources};
}

}  // namespace wg
