#include "filters/window_math.hpp"

#include <cmath>

#include "core/text.hpp"
#include "planning/luma.hpp"

namespace wg {

PixelMath correlate(const Problem& problem, const std::uint8_t* rgba, Point pixel, Extent window,
                    std::vector<double> weights) {
  const ExactLumaWeights luma = exact_luma_weights(problem.params);
  PixelMath math{.window = window, .weights = std::move(weights)};
  for (int row = 0; row < window.height; ++row) {
    const std::int64_t y = clamp_index(pixel.y + row - window.height / 2, problem.size.height);
    for (int column = 0; column < window.width; ++column) {
      const int x = clamp_index(pixel.x + column - window.width / 2, problem.size.width);
      const double weight = math.weights[math.inputs.size()];
      math.inputs.push_back(luma.over_gray(rgba + 4 * (y * problem.size.width + x)) / 255);
      math.value += weight * math.inputs.back();
      math.tolerance += rounding_bound * std::abs(weight);
    }
  }
  math.lines = {"sum of " + std::to_string(window.area()) + " products = " + fixed(math.value, 5)};
  return math;
}

}  // namespace wg
