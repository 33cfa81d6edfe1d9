// Faulty LoG kernels. Only the host compiler sees them.
#include "filters/build.hpp"
#include "filters/log/convolution.hpp"

namespace wg::emulated {
namespace {

#include "filters/log/mistake_no_barrier.cuh"
#include "filters/log/mistake_short_load.cuh"

/// The damage is marked on the kernel's own output, so no edges pass may come between.
Planning in_one_pass(Planning job) {
  if (wants_edges(job)) job.params.values["view"] = std::string("signed");
  return job;
}

Plan no_barrier(const Planning& planning) {
  const Planning job = in_one_pass(planning);
  const Convolution c(job);
  return {launch<log_no_barrier>("log_no_barrier", c.tile_shape(), c.in, c.constant_weights(),
                                 c.out, job.size, c.k, c.look)};
}

Plan short_load(const Planning& planning) {
  const Planning job = in_one_pass(planning);
  const Convolution c(job);
  return {launch<log_short_load>("log_short_load", c.shared_weights_shape(), c.in,
                                 job.table(c.taps.weights()), c.out, job.size, c.k, c.look)};
}

}  // namespace

std::vector<Mistake> log_mistakes() {
  return {
      {"no-barrier", "No __syncthreads()", "shared-tile", no_barrier,
       "Nothing, at any time. On a GPU the picture depends on which warp runs first, so it may "
       "differ from run to run, or even look right. compute-sanitizer --tool racecheck reports "
       "it."},
      {"short-load",
       "Weights by if (tid < K*K)",
       "shared-weights",
       short_load,
       "Nothing, at any time: every access is in bounds and the barrier is there. The unset "
       "weights hold whatever an earlier block left. A block of K*K threads or more hides it.",
       {8, 8}},
  };
}

}  // namespace wg::emulated
