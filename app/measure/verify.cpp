#include "measure/verify.hpp"

#include <bit>
#include <cmath>

#include "core/sampling.hpp"
#include "core/text.hpp"

namespace wg {
namespace {

constexpr Texel poison = poison_byte * 0x01010101U;

std::vector<std::int64_t> pixels_to_check(Extent size, std::span<const Texel> output) {
  constexpr std::size_t scattered = 256;
  constexpr std::size_t most = 2 * scattered;
  const std::int64_t area = size.area();
  std::vector<std::int64_t> pixels{0, size.width - 1, area - size.width, area - 1};
  // A translucent gray picture can hold the poison's value by right, so it only earns a check.
  for (std::int64_t i = 0; i < std::ssize(output) && pixels.size() < most - scattered; ++i) {
    if (output[i] == poison) pixels.push_back(i);
  }
  const ScatteredOrder order(area);
  for (std::size_t n = 0; n < scattered; ++n) pixels.push_back(order[static_cast<int>(n)]);
  return pixels;
}

/// As `find_wrong_pixel`, for a result of numbers.
std::string find_wrong_element(const Job& job, const Elements& output) {
  const Buffer& result = job.plan.result_buffer();
  const Extent size{static_cast<int>(result.columns), std::max(static_cast<int>(result.rows), 1)};
  const bool is_texel_sized = result.element.bytes() == sizeof(Texel);
  std::vector<std::int64_t> elements =
      pixels_to_check(size, {reinterpret_cast<const Texel*>(output.data()),
                             is_texel_sized ? output.size() / sizeof(Texel) : 0});
  std::ranges::sort(elements);
  elements.erase(std::ranges::unique(elements).begin(), elements.end());
  const auto [values, tolerance] = job.reference()->exact(luma_plane(job), elements);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const double got =
        read_scalar(result.element.scalar, &output[elements[i] * result.element.bytes()]);
    if (std::abs(got - values[i]) <= tolerance * values[i]) continue;
    return result.name + "[" + std::to_string(elements[i]) + "] is " + shortest(got) +
           ", but float64 gives " + shortest(values[i]);
  }
  return {};
}

}  // namespace

std::string find_wrong_pixel(const Job& job, std::span<const Texel> output, bool keeps_alpha) {
  constexpr std::array channel_names{"red", "green", "blue", "alpha"};
  // Half a level for rounding, and what the greatest gain makes of float32's error.
  constexpr double least_tolerance = 0.56;
  const Extent size = job.problem.size;
  for (const std::int64_t i : pixels_to_check(size, output)) {
    const Point pixel{static_cast<int>(i % size.width), static_cast<int>(i / size.width)};
    const PixelMath math = job.reference()->work_out(job.problem, job.picture->rgba(), pixel);
    const auto wrong = [&](const std::string& what, double got, double right) {
      return what + "pixel " + to_text(pixel) + " is " + shortest(got) + ", but float64 gives " +
             shortest(right);
    };
    if (job.problem.output == Output::Floats) {
      const double got = std::bit_cast<float>(output[i]);
      if (!(std::abs(got - math.value) <= math.tolerance)) return wrong("", got, math.value);
    } else if (!math.colour) {
      if (output[i] == poison) return "pixel " + to_text(pixel) + " was never written";
    } else {
      const double tolerance = job.reference()->has_floats ? least_tolerance : math.tolerance;
      for (std::size_t c = 0; c < channel_names.size(); ++c) {
        const double got = output[i] >> 8 * c & 255U;
        const double right = c == 3 && !keeps_alpha ? 255 : math.colour->at(c);
        if (std::abs(got - right) > tolerance)
          return wrong("the " + std::string(channel_names.at(c)) + " of ", got, right);
      }
    }
  }
  return {};
}

bool has_reference(const Job& job) {
  return job.reference() != nullptr &&
         (job.reference()->work_out != nullptr || job.reference()->exact != nullptr);
}

std::string check_result(Machine& machine, const Job& job, const std::stop_token& stop) {
  const auto is_rgb = [](const Buffer& buffer) { return buffer.element.channels == 3; };
  const auto check = [&](const Job& each) {
    const Rendered result = machine.compute(each, {.stop = stop, .fill = poison_byte});
    if (stop.stop_requested()) return std::string();
    if (each.reference()->exact != nullptr) return find_wrong_element(each, *result.elements);
    return find_wrong_pixel(
        each,
        {reinterpret_cast<const Texel*>(result.elements->data()),
         result.elements->size() / sizeof(Texel)},
        result.engine == EngineKind::Cpu || std::ranges::none_of(each.plan.buffers, is_rgb));
  };
  if (!has_reference(job)) return {};
  std::string wrong = check(job);
  if (wrong.empty() && job.reference()->has_floats && job.problem.output != Output::Floats) {
    wrong = check(*vary(job, job.setup, Output::Floats));
  }
  return wrong;
}

}  // namespace wg
