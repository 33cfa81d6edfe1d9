#pragma once

#include <algorithm>

#include "filters/log/taps.hpp"

namespace wg {

/// H as a kernel argument, row by row with no padding.
struct Weights {
  float at[max_kernel_size * max_kernel_size];
};

/// The two separable terms as a kernel argument.
struct Taps {
  float g[max_kernel_size];
  float d[max_kernel_size];
};

/// What every LoG variant starts from.
struct Convolution {
  explicit Convolution(const Planning& planning)
      : job(planning),
        taps(log_taps(job.params)),
        k(taps.size()),
        look(log_look(job, taps)),
        in(job.input<float>(Input::Luma)),
        out(wants_edges(job) ? job.plane<Texel>(0, "response") : job.out<Texel>()) {}

  Weights constant_weights() const {
    Weights weights{};
    std::ranges::copy(taps.weights(), weights.at);
    return weights;
  }

  Shape tile_shape() const {
    const Extent tile{job.block.width + k - 1, job.block.height + k - 1};
    return cover(job.size, job.block, tile.area() * sizeof(float));
  }

  Shape shared_weights_shape() const { return cover(job.size, job.block, sizeof(float) * k * k); }

  const Planning& job;
  LogTaps taps;
  int k;
  Look look;
  Buffer<const float> in;
  Buffer<Texel> out;
};

}  // namespace wg
