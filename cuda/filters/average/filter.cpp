#include "filters/filter.hpp"

#include "core/text.hpp"
#include "filters/cpu_rows.hpp"
#include "filters/window_math.hpp"
#include "planning/luma.hpp"

namespace wg {
namespace {

/// The gray nearest to the mean of `count` luminances from 0 to 1.
inline Texel mean_colour(float sum, int count) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
  const auto gray = static_cast<unsigned>(sum * (255.0F / static_cast<float>(count)) + 0.5F);
  return opaque(gray, gray, gray);
}

void average_on_cpu(const Problem& problem, const CpuRun& run) {
  const int window = problem.params.get<int>("window");
  const int width = problem.size.width;
  for_each_row(problem.size, run, [&](std::int64_t y) {
    const float* in = static_cast<const float*>(run.input) + y * width;
    std::vector<float> sums(width);
    std::vector<float> padded(width + window - 1);
    for (int i = 0; i < width + window - 1; ++i) padded[i] = in[clamp_index(i - window / 2, width)];
    for (int tap = 0; tap < window; ++tap) {
#pragma omp simd
      for (int x = 0; x < width; ++x) sums[x] += padded[x + tap];
    }
#pragma omp simd
    for (int x = 0; x < width; ++x) run.output[y * width + x] = mean_colour(sums[x], window);
  });
}

PixelMath work_out_average(const Problem& problem, const std::uint8_t* rgba, Point pixel) {
  const int window = problem.params.get<int>("window");
  PixelMath math = correlate(problem, rgba, pixel, {window, 1}, std::vector(window, 1.0 / window));
  math.value *= 255;
  math.tolerance = 0.51;
  math.colour = {math.value, math.value, math.value, 255};
  math.lines.push_back("× 255 = " + fixed(math.value, 2));
  return math;
}

}  // namespace

Filter average_filter() {
  const ParamSpec window{"window", "Window", "How many pixels of a row are averaged", 3, 1,
                         63,       true};
  return {.name = "average",
          .title = "Average",
          .help = "A moving average of luminance along each row: the smallest case of a halo",
          .rank = 5,
          .params = {window, luma_param()},
          .baseline = "naive",
          .cpu_input = Input::Luma,
          .cpu = average_on_cpu,
          .work_out = work_out_average,
          .flops = [](const Params& params, const std::string&) {
            return params.get<int>("window") + 2.0;
          }};
}

}  // namespace wg
