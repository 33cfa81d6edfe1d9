#include "filters/build.hpp"
#include "filters/log/convolution.hpp"

namespace wg::WG_BUILD {

#include "filters/log/constant_weights.cuh"
#include "filters/log/edges.cuh"
#include "filters/log/naive.cuh"
#include "filters/log/row_per_block.cuh"
#include "filters/log/separable.cuh"
#include "filters/log/shared_tile.cuh"
#include "filters/log/shared_weights.cuh"

Plan plan_log_tuned(const Convolution& c);

namespace {

Plan row_per_block(const Convolution& c) {
  return {launch<log_row_per_block>("log_row_per_block", cover(c.job.size, {c.job.size.width, 1}),
                                    c.in, c.job.table(c.taps.weights()), c.out, c.job.size, c.k,
                                    c.look)};
}

Plan naive(const Convolution& c) {
  return {launch<log_naive>("log_naive", cover(c.job.size, c.job.block), c.in,
                            c.job.table(c.taps.weights()), c.out, c.job.size, c.k, c.look)};
}

Plan shared_weights(const Convolution& c) {
  return {launch<log_shared_weights>("log_shared_weights", c.shared_weights_shape(), c.in,
                                     c.job.table(c.taps.weights()), c.out, c.job.size, c.k,
                                     c.look)};
}

Plan constant_weights(const Convolution& c) {
  return {launch<log_constant_weights>("log_constant_weights", cover(c.job.size, c.job.block), c.in,
                                       c.constant_weights(), c.out, c.job.size, c.k, c.look)};
}

Plan shared_tile(const Convolution& c) {
  return {launch<log_shared_tile>("log_shared_tile", c.tile_shape(), c.in, c.constant_weights(),
                                  c.out, c.job.size, c.k, c.look)};
}

Plan separable(const Convolution& c) {
  Taps taps{};
  std::ranges::copy(c.taps.g, taps.g);
  std::ranges::copy(c.taps.d, taps.d);
  const Shape shape = cover(c.job.size, c.job.block);
  const Buffer<float> by_g = c.job.plane<float>(1, "by_g");
  const Buffer<float> by_d = c.job.plane<float>(2, "by_d");
  return {
      launch<log_rows>("log_rows", shape, c.in, taps, by_g, by_d, c.job.size, c.k),
      launch<log_columns>("log_columns", shape, by_g, by_d, taps, c.out, c.job.size, c.k, c.look)};
}

/// The convolution, and after it the edges pass where the view asks for one.
template <Plan (*convolve)(const Convolution&), bool own_block = false>
Plan viewed(const Planning& job) {
  const Convolution c(job);
  Plan plan = convolve(c);
  if (wants_edges(job)) {
    const Shape shape = cover(job.size, own_block ? Extent{64, 4} : job.block);
    plan.push_back(launch<log_edges>("log_edges", shape, job.plane<float>(0, "response"),
                                     job.out<Texel>(), job.size, edge_threshold(job, c.taps)));
  }
  return plan;
}

}  // namespace

std::vector<Variant> log_variants() {
  constexpr Input luma = Input::Luma;
  return {
      {"row-per-block", "One block a row, one thread a column", luma, viewed<row_per_block, true>,
       "makes each block one whole row of the image"},
      {"naive", "Window and weights from global memory", luma, viewed<naive>},
      {"shared-weights", "Weights in shared memory", luma, viewed<shared_weights>},
      {"constant-weights", "Weights in constant memory", luma, viewed<constant_weights>},
      {"shared-tile", "A tile and its halo in shared memory", luma, viewed<shared_tile>},
      {"separable", "Rows, then columns: two passes", luma, viewed<separable>},
      {"tuned", "Both passes fused in one kernel", luma, viewed<plan_log_tuned, true>,
       "picks its own block"},
  };
}

}  // namespace wg::WG_BUILD
