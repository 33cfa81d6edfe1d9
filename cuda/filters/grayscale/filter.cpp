#include "filters/filter.hpp"

#include "core/text.hpp"
#include "filters/grayscale/cpu.hpp"
#include "planning/luma.hpp"

namespace wg {

namespace {

FilterInputs supply_grayscale(const Problem& problem) {
  FilterInputs inputs;
  inputs.add_value("weights", luma_weights(problem.params));
  return inputs;
}

PixelMath work_out_grayscale(const Problem& problem, const std::uint8_t* rgba, Point at) {
  const std::uint8_t* pixel = rgba + 4 * (std::int64_t{at.y} * problem.size.width + at.x);
  const ExactLumaWeights weights = exact_luma_weights(problem.params);
  const auto term = [](double weight, int byte) {
    return shortest(weight) + " × " + std::to_string(byte);
  };
  const double luma = weights.of(pixel);
  return {.value = luma,
          .tolerance = 0.51,
          .colour = {{luma, luma, luma, 1.0 * pixel[3]}},
          .lines = {term(weights.red, pixel[0]) + " + " + term(weights.green, pixel[1]) + " + " +
                        term(weights.blue, pixel[2]),
                    "= " + fixed(luma, 3) + ", which rounds to " + fixed(luma, 0)}};
}

}  // namespace

Filter grayscale_filter() {
  return {.name = "grayscale",
          .title = "Grayscale",
          .help = "A weighted sum of red, green and blue: memory sets its speed",
          .rank = 2,
          .params = {luma_param()},
          .window_variant = "pixel",
          .supply = supply_grayscale,
          .cpu_input = Input::Rgba,
          .cpu = grayscale_on_cpu,
          .work_out = work_out_grayscale,
          .flops = [](const Params&, const std::string&) { return 6.0; }};
}

}  // namespace wg
