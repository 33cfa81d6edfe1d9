#pragma once

#include <vector>

#include "filters/host_device.hpp"
#include "planning/problem.hpp"

namespace wg {

#include "filters/log/crossing.cuh"
#include "filters/log/shade.cuh"

constexpr int max_kernel_size = 63;

/// The sampled filter as two separable terms: H(x, y) = d(x) g(y) + g(x) d(y).
struct LogTaps {
  int radius = 0;
  std::vector<double> g;  ///< 2 radius + 1 values, symmetric
  std::vector<double> d;
  double absolute_sum = 0;  ///< of H

  int size() const { return 2 * radius + 1; }
  double weight(int column, int row) const { return d[column] * g[row] + g[column] * d[row]; }
  /// H, row by row.
  std::vector<float> weights() const;
};

LogTaps log_taps(const Params& params);

/// How the convolution stores its result. It stores floats where the `edges` pass follows.
Look log_look(const Problem& problem, const LogTaps& taps);

/// Whether the `edges` pass follows the convolution.
bool wants_edges(const Problem& problem);

/// What counts as an edge.
Crossing log_crossing(const Problem& problem, const LogTaps& taps);

}  // namespace wg
