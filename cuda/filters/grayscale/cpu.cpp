#include "filters/grayscale/cpu.hpp"

#include "filters/cpu_rows.hpp"
#include "planning/luma.hpp"

namespace wg {
namespace {

// The kernels' formula with no byte-sized value in it, which would halve the vectors or worse. Each
// channel is masked where it lies, and its weight is scaled to match.
void gray_row(const Texel* in, Texel* out, int width, LumaWeights weights) {
  const float green = weights.green / 0x100;
  const float blue = weights.blue / 0x10000;
#pragma omp simd
  for (int x = 0; x < width; ++x) {
    const auto masked = [&](Texel mask) { return static_cast<int>(in[x] & mask); };
    const float luma =
        0.5F + weights.red * masked(0xff) + green * masked(0xff00) + blue * masked(0xff0000);
    out[x] = static_cast<int>(luma) * 0x010101U | (in[x] & 0xff000000U);
  }
}

}  // namespace

void grayscale_with_vectors(Vectors vectors, const Problem& problem, const CpuRun& run) {
  const LumaWeights weights = luma_weights(problem.params);
  const auto* in = static_cast<const Texel*>(run.input);
  const int width = problem.size.width;
  for_each_row(problem.size, run, [&](std::int64_t y) {
    with_vectors(vectors, [&](int /*lanes*/) {
      gray_row(in + y * width, run.output + y * width, width, weights);
    });
  });
}

void grayscale_on_cpu(const Problem& problem, const CpuRun& run) {
  grayscale_with_vectors(best_vectors(), problem, run);
}

}  // namespace wg
