#include "filters/filter.hpp"

#include <fmt/core.h>

#include "filters/cpu_rows.hpp"

namespace wg {
namespace {

void add_on_cpu(const Problem& problem, const CpuRun& run) {
  const int width = problem.size.width;
  for_each_row(problem.size, run, [&](std::int64_t y) {
    const float* a = static_cast<const float*>(run.input) + y * width;
    float* c = run.result<float>() + y * width;
#pragma omp simd
    for (int x = 0; x < width; ++x) c[x] = a[x] + 2 * a[width - 1 - x];
  });
}

ExactElements exact_matrix_add(const LumaPlane& p, ElementList elements) {
  const int width = p.size.width;
  ExactElements sums{.tolerance = 3 * float_rounding};
  for (const std::int64_t i : elements) {
    sums.values.push_back(p.at(i) + 2 * p.at(i / width, width - 1 - i % width));
  }
  return sums;
}

Sources matrix_add_sources(const Problem& /*problem*/, const LumaPlane& p, std::int64_t element) {
  const auto row = static_cast<int>(element / p.size.width);
  const auto column = static_cast<int>(element % p.size.width);
  const int mirrored = p.size.width - 1 - column;
  Sources made{{fmt::format("P[{0}][{1}] + 2 × P[{0}][{2}]", row, column, mirrored),
                fmt::format("= {:.4f} + 2 × {:.4f}", p.at(element), p.at(row, mirrored))},
               {{{column, row}, {}}}};
  if (mirrored != column) made.patches.push_back({{mirrored, row}, {}});
  return made;
}

}  // namespace

Filter matrix_add_filter() {
  return {.name = "matrix-add",
          .title = "Matrix add",
          .help = "Luminance plus twice its mirror image: one thread for each element",
          .rank = 7,
          .cpu_input = Input::Luma,
          .cpu = add_on_cpu,
          .exact = exact_matrix_add,
          .sources = matrix_add_sources,
          .flops = [](const Params&, const std::string&) { return 2.0; }};
}

}  // namespace wg
