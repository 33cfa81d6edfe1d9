#include "filters/filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "filters/cpu_rows.hpp"

namespace wg {
namespace {

/// In strips that are one cache line wide, so that each line of the input is fetched once.
void transpose_on_cpu(const Problem& problem, const CpuRun& run) {
  constexpr int strip = 16;
  const std::int64_t width = problem.size.width;
  const std::int64_t height = problem.size.height;
  const auto* input = static_cast<const float*>(run.input);
  auto* output = run.result<float>();
  for_each_row({1, divide_up(problem.size.width, strip)}, run, [&](std::int64_t number) {
    const std::int64_t end = std::min((number + 1) * strip, width);
    for (std::int64_t top = 0; top < height; top += strip) {
      for (std::int64_t x = number * strip; x < end; ++x) {
        for (std::int64_t y = top; y < std::min(top + strip, height); ++y) {
          output[x * height + y] = input[y * width + x];
        }
      }
    }
  });
}

ExactElements exact_transpose(const LumaPlane& p, ElementList elements) {
  ExactElements moved{.tolerance = float_rounding};
  for (const std::int64_t i : elements) {
    moved.values.push_back(p.at(i % p.size.height, i / p.size.height));
  }
  return moved;
}

Sources transpose_sources(const Problem& /*problem*/, const LumaPlane& p, std::int64_t element) {
  const Point from{static_cast<int>(element / p.size.height),
                   static_cast<int>(element % p.size.height)};
  return {{fmt::format("output[{0}][{1}] = P[{1}][{0}]", from.x, from.y)}, {{from, {}}}};
}

}  // namespace

Filter transpose_filter() {
  return {.name = "transpose",
          .title = "Transpose",
          .help = "Rows of luminance become columns: coalescing and bank conflicts",
          .rank = 8,
          .cpu_input = Input::Luma,
          .cpu = transpose_on_cpu,
          .exact = exact_transpose,
          .sources = transpose_sources};
}

}  // namespace wg
