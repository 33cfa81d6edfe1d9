#include "filters/filter.hpp"

#include <algorithm>

#include "filters/cpu_rows.hpp"

namespace wg {
namespace {

void copy_on_cpu(const Problem& problem, const CpuRun& run) {
  for_each_row(problem.size, run, [&](std::int64_t y) {
    const std::int64_t first = y * problem.size.width;
    std::copy_n(static_cast<const Texel*>(run.input) + first, problem.size.width,
                run.output + first);
  });
}

PixelMath work_out_original(const Problem& problem, const std::uint8_t* rgba, Point at) {
  const std::uint8_t* pixel = rgba + 4 * (std::int64_t{at.y} * problem.size.width + at.x);
  return {.value = static_cast<double>(pixel[0]),
          .colour = {{1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2], 1.0 * pixel[3]}},
          .lines = {"copied: " + std::to_string(pixel[0]) + ", " + std::to_string(pixel[1]) + ", " +
                    std::to_string(pixel[2]) + ", alpha " + std::to_string(pixel[3])}};
}

}  // namespace

Filter original_filter() {
  return {.name = "original",
          .title = "Original",
          .help = "The input unchanged",
          .rank = 1,
          .cpu_input = Input::Rgba,
          .cpu = copy_on_cpu,
          .work_out = work_out_original};
}

}  // namespace wg
