// The Laplacian of Gaussian. Its `tuned` variant keeps its rows in shared memory at every size,
// since only K=3 gains without, by 3%. Wider strips, streaming stores and prefetches gain nothing.
#include "filters/filter.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "filters/log/cpu.hpp"
#include "filters/log/taps.hpp"
#include "filters/log/tensor_inputs.hpp"
#include "filters/window_math.hpp"
#include "planning/luma.hpp"

namespace wg {

FilterInputs log_inputs(const Problem& problem);

namespace {

bool shows_edges(const Params& params) {
  return params.get<std::string>("view") == "edges";
}

Value size_for_sigma(const Params& params) {
  const int wanted = static_cast<int>(std::ceil(8 * params.get<double>("sigma")));
  return std::min(max_kernel_size, wanted | 1);
}

std::vector<ParamSpec> log_params() {
  return {
      {"sigma", "Sigma", "The Gaussian's width in pixels: the scale of the edges found", 1.4, 0.3,
       8},
      {.name = "kernel-size",
       .label = "Size K",
       .help = "The window is K x K pixels. It follows sigma until you set it",
       .initial = 13,
       .min = 3,
       .max = max_kernel_size,
       .odd = true,
       .follows = size_for_sigma},
      {"zero-sum", "Zero sum", "Correct the weights to sum to zero, so that flat areas give 0",
       true},
      {.name = "border",
       .label = "Border",
       .help = "clamp repeats the edge pixels; valid writes 0 where the window leaves the image",
       .initial = std::string("clamp"),
       .choices = {"clamp", "valid"}},
      {.name = "view",
       .label = "View",
       .help = "signed is orange above zero and blue below; magnitude is gray; edges marks the "
               "zero crossings",
       .initial = std::string("signed"),
       .choices = {"signed", "magnitude", "edges"}},
      {.name = "gain",
       .label = "Gain",
       .help = "Brightness: full colour where gain x response reaches the sum of |weights|",
       .initial = 4.0,
       .min = 0.1,
       .max = 100,
       .matters = [](const Params& params) { return !shows_edges(params); }},
      {.name = "threshold",
       .label = "Threshold",
       .help = "The least step across a zero crossing, as a share of the sum of |weights|",
       .initial = 0.01,
       .min = 0,
       .max = 1,
       .matters = shows_edges},
      luma_param(),
  };
}

PixelMath respond(const Problem& problem, const LogTaps& taps, const std::uint8_t* rgba,
                  Point pixel) {
  std::vector<double> weights(taps.g.size() * taps.g.size());
  for (int i = 0; i < taps.size() * taps.size(); ++i) {
    weights[i] = taps.weight(i % taps.size(), i / taps.size());
  }
  PixelMath math = correlate(problem, rgba, pixel, {taps.size(), taps.size()}, std::move(weights));
  if (in_margin(pixel.x, pixel.y, problem.size.width, problem.size.height,
                log_look(problem, taps))) {
    math.value = 0;
    math.lines = {"the window leaves the image, so the result is 0"};
  } else {
    math.lines.push_back("÷ " + fixed(taps.absolute_sum, 4) +
                         " (sum of |weights|) = " + fixed(math.value / taps.absolute_sum, 5));
  }
  return math;
}

/// Three responses in a row or a column, of which the middle one is the pixel's.
using Responses = std::array<double, 3>;

bool crosses(const Responses& along, double noise, double least_step) {
  const auto [before, here, next] = along;
  const bool through = std::abs(here) <= noise;
  const double from = through ? before : here;
  return from * next < 0 && std::min(std::abs(from), std::abs(next)) > noise &&
         std::abs(from - next) > (through ? 2 : 1) * least_step;
}

/// White or black; none where a response is too near the noise, or a step the threshold, to call.
std::optional<std::array<double, 4>> edge_of(const Responses& row, const Responses& column,
                                             double noise, double least_step) {
  const auto is_edge = [&](double step) {
    return crosses(row, noise, step) || crosses(column, noise, step);
  };
  const auto near_noise = [&](double response) {
    return std::abs(response) > noise / 100 && std::abs(response) <= 2 * noise;
  };
  const bool edge = is_edge(least_step + 2 * noise);
  if (std::ranges::any_of(row, near_noise) || std::ranges::any_of(column, near_noise) ||
      edge != is_edge(least_step - 2 * noise)) {
    return {};
  }
  const double level = edge ? 255 : 0;
  return {{level, level, level, 255}};
}

PixelMath work_out_log(const Problem& problem, const std::uint8_t* rgba, Point pixel) {
  const LogTaps taps = log_taps(problem.params);
  PixelMath math = respond(problem, taps, rgba, pixel);
  if (shows_edges(problem.params)) {
    const auto at = [&](int x, int y) {
      return respond(problem, taps, rgba,
                     {clamp_index(x, problem.size.width), clamp_index(y, problem.size.height)})
          .value;
    };
    math.colour =
        edge_of({at(pixel.x - 1, pixel.y), math.value, at(pixel.x + 1, pixel.y)},
                {at(pixel.x, pixel.y - 1), math.value, at(pixel.x, pixel.y + 1)}, math.tolerance,
                problem.params.get<double>("threshold") * taps.absolute_sum);
    return math;
  }
  const double strength =
      std::min(1.0, problem.params.get<double>("gain") * std::abs(math.value) / taps.absolute_sum);
  const double level = 255 * strength;
  math.colour = {level, level, level, 255};
  if (problem.params.get<std::string>("view") == "signed") {
    math.colour = {math.value > 0 ? level : 0, 160 * strength, math.value < 0 ? level : 0, 255};
  }
  return math;
}

std::vector<float> profile(const Params& params) {
  const LogTaps taps = log_taps(params);
  std::vector<float> row(taps.size());
  for (int i = 0; i < taps.size(); ++i) row[i] = static_cast<float>(taps.weight(i, taps.radius));
  return row;
}

// What the mathematics asks for, at two operations a multiply-add; folded taps are not credited.
double flops(const Params& params, const std::string& variant) {
  const double k = params.get<int>("kernel-size");
  return variant == "separable" || variant == "tuned" || variant == "tensor" ? 8 * k : 2 * k * k;
}

}  // namespace

Filter log_filter() {
  return {.name = "log",
          .title = "LoG",
          .help = "Laplacian of Gaussian: finds edges with a K x K window around each pixel",
          .rank = 3,
          .params = log_params(),
          .window_variant = "shared-tile",
          .render_variant = "tuned",
          .baseline = "naive",
          .size_param = "kernel-size",
          .has_floats = true,
          .supply = log_inputs,
          .cpu_input = Input::Luma,
          .cpu = log_on_cpu,
          .work_out = work_out_log,
          .fastest = fastest_log,
          .profile = profile,
          .flops = flops};
}

}  // namespace wg
