#include "filters/filter.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "filters/cpu_rows.hpp"

namespace wg {
namespace {

/// The part of the box that is inside the picture.
Patch box_around(const Problem& problem, Point pixel) {
  const int radius = problem.params.get<int>("radius");
  const Point corner{std::max(pixel.x - radius, 0), std::max(pixel.y - radius, 0)};
  return {corner,
          {std::min(pixel.x + radius + 1, problem.size.width) - corner.x,
           std::min(pixel.y + radius + 1, problem.size.height) - corner.y}};
}

/// Sums the box's columns, and then slides the box along them.
void blur_row(const Problem& problem, const std::uint8_t* rgba, int y, Texel* output) {
  const int radius = problem.params.get<int>("radius");
  const std::int64_t width = problem.size.width;
  const Patch rows = box_around(problem, {0, y});
  std::vector<unsigned> columns(4 * width);
  for (int row = rows.corner.y; row < rows.corner.y + rows.size.height; ++row) {
    const std::uint8_t* in = rgba + 4 * width * row;
#pragma omp simd
    for (std::int64_t i = 0; i < 4 * width; ++i) columns[i] += in[i];
  }
  std::array<unsigned, 3> sums{};
  std::int64_t first = 0;
  std::int64_t end = 0;
  for (std::int64_t x = 0; x < width; ++x) {
    for (; end < std::min(x + radius + 1, width); ++end) {
      for (int c = 0; c < 3; ++c) sums[c] += columns[4 * end + c];
    }
    for (; first < x - radius; ++first) {
      for (int c = 0; c < 3; ++c) sums[c] -= columns[4 * first + c];
    }
    const auto count = static_cast<unsigned>((end - first) * rows.size.height);
    const auto mean = [&](int c) { return (sums[c] + count / 2) / count << 8 * c; };
    output[x] = mean(0) | mean(1) | mean(2) | Texel{rgba[4 * (y * width + x) + 3]} << 24;
  }
}

void blur_on_cpu(const Problem& problem, const CpuRun& run) {
  for_each_row(problem.size, run, [&](int y) {
    blur_row(problem, static_cast<const std::uint8_t*>(run.input), y,
             run.output + std::int64_t{y} * problem.size.width);
  });
}

PixelMath work_out_blur(const Problem& problem, const std::uint8_t* rgba, Point pixel) {
  constexpr std::array names{"red   ", "green ", "blue  "};
  const auto byte = [&](int x, std::int64_t y, int channel) {
    return rgba[4 * (y * problem.size.width + x) + channel];
  };
  const auto [corner, size] = box_around(problem, pixel);
  PixelMath math{.tolerance = 0.5};
  std::array<double, 4> colour{0, 0, 0, 1.0 * byte(pixel.x, pixel.y, 3)};
  for (int c = 0; c < 3; ++c) {
    int sum = 0;
    for (int y = corner.y; y < corner.y + size.height; ++y) {
      for (int x = corner.x; x < corner.x + size.width; ++x) sum += byte(x, y, c);
    }
    colour.at(c) = sum / static_cast<double>(size.area());
    math.lines.push_back(names.at(c) + grouped(sum) + " / " + grouped(size.area()) + " = " +
                         fixed(colour.at(c), 2));
  }
  math.value = colour[0];
  math.colour = colour;
  return math;
}

Sources blur_sources(const Problem& problem, const LumaPlane& /*plane*/, std::int64_t element) {
  const int width = problem.size.width;
  const Patch box =
      box_around(problem, {static_cast<int>(element % width), static_cast<int>(element / width)});
  return {{"mean of " + to_text(box.size) + " from " + to_text(box.corner)}, {box}};
}

}  // namespace

Filter blur_filter() {
  return {.name = "blur",
          .title = "Blur",
          .help = "The mean colour of a box around each pixel: a 2D stencil with a halo",
          .rank = 6,
          .params = {{"radius", "Radius", "The box is 2 × radius + 1 pixels wide", 2, 0, 31}},
          .baseline = "naive",
          .cpu_input = Input::Rgba,
          .cpu = blur_on_cpu,
          .work_out = work_out_blur,
          .sources = blur_sources};
}

}  // namespace wg
