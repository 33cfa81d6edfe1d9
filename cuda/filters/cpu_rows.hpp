#pragma once

#include "core/first_failure.hpp"
#include "planning/problem.hpp"

namespace wg {

/// Calls `row(y)` for each row on `run.threads` threads, and skips the rest once asked to stop.
template <class Row>
void for_each_row(Extent size, const CpuRun& run, const Row& row) {
  FirstFailure failure;
#pragma omp parallel for num_threads(run.threads) schedule(dynamic, 16)
  for (int y = 0; y < size.height; ++y) {
    if (!run.stop.stop_requested()) failure.run([&] { row(y); });
  }
  failure.rethrow();
}

/// Of an `Input::Luma`.
inline std::vector<double> row_sums(Extent size, const CpuRun& run) {
  std::vector<double> sums(size.height);
  for_each_row(size, run, [&](std::int64_t y) {
    const float* row = static_cast<const float*>(run.input) + y * size.width;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int x = 0; x < size.width; ++x) sum += row[x];
    sums[y] = sum;
  });
  return sums;
}

}  // namespace wg
