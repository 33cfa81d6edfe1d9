#include "filters/filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "filters/cpu_rows.hpp"
#include "filters/cpu_vectors.hpp"

namespace wg {
namespace {

constexpr int rows_at_once = 4;

/// A column of B is a row of P, so each element is the dot product of two rows.
void multiply_rows(const float* p, Extent size, int top, float* c) {
  const auto row = [&](int y) {
    return p + std::int64_t{std::min(y, size.height - 1)} * size.width;
  };
  const std::array a{row(top), row(top + 1), row(top + 2), row(top + 3)};
  for (int column = 0; column < size.height; ++column) {
    const float* b = row(column);
    float first = 0;
    float second = 0;
    float third = 0;
    float fourth = 0;
#pragma omp simd reduction(+ : first, second, third, fourth)
    for (int i = 0; i < size.width; ++i) {
      first += a[0][i] * b[i];
      second += a[1][i] * b[i];
      third += a[2][i] * b[i];
      fourth += a[3][i] * b[i];
    }
    const std::array sums{first, second, third, fourth};
    for (int r = 0; r < std::min(rows_at_once, size.height - top); ++r) {
      c[std::int64_t{top + r} * size.height + column] = sums[r];
    }
  }
}

void multiply_on_cpu(const Problem& problem, const CpuRun& run) {
  const Vectors vectors = best_vectors();
  for_each_row({1, divide_up(problem.size.height, rows_at_once)}, run, [&](int group) {
    with_vectors(vectors, [&](auto /*lanes*/) {
      multiply_rows(static_cast<const float*>(run.input), problem.size, group * rows_at_once,
                    run.result<float>());
    });
  });
}

ExactElements exact_matmul(const LumaPlane& p, ElementList elements) {
  // No product is negative, so each addition can cost one rounding of the whole sum at most.
  ExactElements products{.tolerance = (p.size.width + 4) * float_rounding};
  for (const std::int64_t element : elements) {
    double sum = 0;
    for (int i = 0; i < p.size.width; ++i) {
      sum += p.at(element / p.size.height, i) * p.at(element % p.size.height, i);
    }
    products.values.push_back(sum);
  }
  return products;
}

Sources matmul_sources(const Problem& /*problem*/, const LumaPlane& p, std::int64_t element) {
  const auto row = static_cast<int>(element / p.size.height);
  const auto column = static_cast<int>(element % p.size.height);
  Sources made{{fmt::format("row {} of A × column {} of B", row, column),
                fmt::format("= row {} of P × row {} of P", row, column)},
               {{{0, row}, {p.size.width, 1}}}};
  if (column != row) made.patches.push_back({{0, column}, {p.size.width, 1}});
  return made;
}

}  // namespace

Filter matmul_filter() {
  return {.name = "matmul",
          .title = "Matmul",
          .help = "Luminance times its transpose, a matrix product: tiling and coarsening",
          .rank = 9,
          .params = {{"side", "Tile side", "TILE, in the variants tiled and coarsened", 16, 2, 32}},
          .baseline = "naive",
          .cpu_input = Input::Luma,
          .cpu = multiply_on_cpu,
          .exact = exact_matmul,
          .sources = matmul_sources};
}

}  // namespace wg
