// What the LoG kernels are handed: weights in three forms, the view, and the tuned kernel's strips.
#include "filters/filter.hpp"
#include "filters/log/taps.hpp"
#include "filters/log/tensor_inputs.hpp"
#include "filters/registry.hpp"

namespace wg {

#include "filters/log/tuned_layout.cuh"
#include "filters/log/tuned_math.cuh"

namespace {

FoldedTaps fold(const LogTaps& taps) {
  const int centre = taps.radius;
  FoldedTaps folded{};
  for (int k = 0; k <= taps.radius; ++k) {
    folded.g[k] = static_cast<float>(taps.g[centre + k]);
    folded.level[k] = static_cast<float>(taps.weight(centre + k, centre));
  }
  // d(k) = g(k) (d(0) + curve k²)
  folded.curve = static_cast<float>(taps.d[centre + 1] / taps.g[centre + 1] - taps.d[centre]);
  return folded;
}

template <class S>
void supply_strip(const Problem& problem, FilterInputs& inputs) {
  inputs.instance = "<" + std::to_string(S::radius) + (S::rows == Rows::Aligned ? ">" : ", odd>");
  inputs.add_whole("RADIUS", S::radius);
  inputs.add_whole("ALIGNED", S::rows == Rows::Aligned ? 1 : 0);
  inputs.add_whole("strip_threads", S::threads);
  inputs.add_whole("strip_bytes", S::shared_bytes);
  inputs.add_whole("strip_height",
                   S::height(problem.size.width, problem.size.height, problem.sm_count));
}

template <int radius = 1>
void supply_strip_of(int wanted, const Problem& problem, FilterInputs& inputs) {
  if constexpr (radius < max_kernel_size / 2) {
    if (wanted > radius) return supply_strip_of<radius + 1>(wanted, problem, inputs);
  }
  using Aligned = Strip<radius, true>;
  problem.size.width % Aligned::columns == 0 ? supply_strip<Aligned>(problem, inputs)
                                             : supply_strip<Strip<radius, false>>(problem, inputs);
}

}  // namespace

FilterInputs log_inputs(const Problem& problem) {
  const LogTaps taps = log_taps(problem.params);
  const Look look = log_look(problem, taps);
  FilterInputs inputs{.stores_floats = look.shading == Shading::Floats};
  inputs.add_whole("k", taps.size());
  inputs.add_value("look", look);
  inputs.add_table("weights", taps.weights());
  inputs.add_table("g", {taps.g.begin(), taps.g.end()});
  inputs.add_table("d", {taps.d.begin(), taps.d.end()});
  inputs.add_value("taps", fold(taps));
  supply_strip_of(taps.radius, problem, inputs);
  supply_tensor(problem, taps, inputs);
  if (wants_edges(problem)) {
    const Crossing crossing = log_crossing(problem, taps);
    inputs.add_real("noise", crossing.noise);
    inputs.add_real("least_step", crossing.least_step);
    inputs.next_file = built_in_kernel_file("filters/log/edges.cu");
    inputs.next_input = "response";
  }
  return inputs;
}

}  // namespace wg
