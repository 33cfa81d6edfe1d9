#include "filters/filter.hpp"

#include <numeric>

#include "core/text.hpp"
#include "filters/cpu_rows.hpp"

namespace wg {
namespace {

void sum_on_cpu(const Problem& problem, const CpuRun& run) {
  const std::vector<double> sums = row_sums(problem.size, run);
  *run.result<double>() = std::reduce(sums.begin(), sums.end());
}

ExactElements exact_reduction(const LumaPlane& p, ElementList /*elements*/) {
  double sum = 0;
  for (std::int64_t i = 0; i < p.size.area(); ++i) sum += p.at(i);
  return {{sum}, 1e-5};
}

Sources reduction_sources(const Problem& /*problem*/, const LumaPlane& p,
                          std::int64_t /*element*/) {
  return {{"P[0] + … + P[" + std::to_string(p.size.area() - 1) + "]"}, {{{}, p.size}}};
}

}  // namespace

Filter reduction_filter() {
  return {.name = "reduction",
          .title = "Reduction",
          .help = "The sum of all luminance: atomics, trees and shuffles",
          .rank = 10,
          .window_variant = "sequential",
          .cpu_input = Input::Luma,
          .cpu = sum_on_cpu,
          .exact = exact_reduction,
          .sources = reduction_sources,
          .flops = [](const Params&, const std::string&) { return 1.0; }};
}

}  // namespace wg
