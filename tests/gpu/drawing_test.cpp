#include <cmath>
#include <random>

#include "drawing/palette.hpp"
#include "support/gpu.hpp"

namespace wg {
namespace {

using testing::ElementsAre;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinite = std::numeric_limits<double>::infinity();

/// A result, drawn on the host.
struct HostDrawing {
  HostDrawing(const ElementType& type, int rows, const std::vector<double>& values,
              bool is_picture = true)
      : buffer{.element = type,
               .rows = rows,
               .columns = std::ssize(values) / type.channels / std::max(rows, 1)},
        layout(layout_of(buffer, {static_cast<int>(buffer.columns), is_picture ? rows : -1})),
        bytes(buffer.bytes()),
        pixels(layout.size.area()) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      write_scalar(type.scalar, values[i], &bytes[i * bytes_of(type.scalar)]);
    }
    drawn = draw_result(buffer, layout, bytes, pixels.data());
  }

  Texel at(int x, int y) const { return pixels.at(y * layout.size.width + x); }
  int count_in_column(int x, Texel colour) const {
    int count = 0;
    for (int y = 0; y < layout.size.height; ++y) count += at(x, y) == colour;
    return count;
  }

  Buffer buffer;
  Layout layout;
  std::vector<std::byte> bytes;
  std::vector<Texel> pixels;
  Drawn drawn;
};

ElementType floats(int channels = 1) {
  return {"", Scalar::F32, channels};
}

constexpr Texel gray_of(unsigned level) {
  return opaque(level, level, level);
}

std::vector<Scalar> every_scalar() {
  std::vector<Scalar> scalars;
  for (int i = 0; i <= static_cast<int>(Scalar::F64); ++i)
    scalars.push_back(static_cast<Scalar>(i));
  return scalars;
}

TEST(Layout, FollowsTheResultsShapeAndType) {
  const auto drawing = [](Scalar scalar, int channels, int rows, int columns) {
    return layout_of({.element = {"", scalar, channels}, .rows = rows, .columns = columns}, {7, 5})
        .drawing;
  };
  EXPECT_EQ(drawing(Scalar::U8, 4, 7, 5), Drawing::Texels);
  EXPECT_EQ(drawing(Scalar::U8, 3, 7, 5), Drawing::Picture);
  EXPECT_EQ(drawing(Scalar::F32, 4, 5, 7), Drawing::Picture);
  EXPECT_EQ(drawing(Scalar::F32, 1, 7, 5), Drawing::HeatMap);
  EXPECT_EQ(drawing(Scalar::U8, 4, 0, 35), Drawing::Plot);
}

TEST(Layout, FindsEachElementOfAPlotAndBack) {
  for (const std::int64_t count : {1, 15, 256, 1023, 1025, 5000, 8'000'000}) {
    const Layout layout = layout_of({.columns = count}, {});
    for (int x = 0; x < layout.size.width; ++x) {
      const std::int64_t first = *layout.element_at({x, 3});
      const std::int64_t next = layout.element_at({x + 1, 3}).value_or(count);
      for (const std::int64_t element : {first, std::max(first, next - 1)}) {
        const auto [corner, extent] = layout.pixels_of(element);
        ASSERT_TRUE(x >= corner.x && x < corner.x + extent.width) << count << " " << element;
      }
    }
  }
}

TEST(Picture, RoundsRealsAndMarksThoseThatAreNotFinite) {
  for (const Scalar scalar : {Scalar::F16, Scalar::BF16, Scalar::F32, Scalar::F64}) {
    const HostDrawing picture({"", scalar}, 1, {0, 0.25, 0.5, 1, -3, 7, not_a_number, -infinite});
    EXPECT_THAT(picture.pixels,
                ElementsAre(gray_of(0), gray_of(64), gray_of(128), gray_of(255), gray_of(0),
                            gray_of(255), palette::not_finite, palette::not_finite));
    EXPECT_EQ(picture.drawn.drawing, Drawing::Picture);
    EXPECT_EQ(picture.drawn.not_finite, 2);
  }
}

TEST(Picture, ShowsUpToFourChannels) {
  EXPECT_THAT(HostDrawing({"", Scalar::Bool}, 1, {0, 1}).pixels, ElementsAre(gray_of(0), ~0U));
  EXPECT_THAT(HostDrawing({"", Scalar::I64}, 1, {9, 255, 300}).pixels,
              ElementsAre(gray_of(9), gray_of(255), gray_of(255)));
  EXPECT_THAT(HostDrawing({"", Scalar::U8, 2}, 1, {1, 2}).pixels, ElementsAre(0x02010101));
  EXPECT_THAT(HostDrawing({"", Scalar::U8, 3}, 1, {1, 2, 3}).pixels, ElementsAre(0xff030201));
  EXPECT_THAT(HostDrawing({"", Scalar::U8, 4}, 1, {1, 2, 3, 4}).pixels, ElementsAre(0x04030201));
  EXPECT_THAT(HostDrawing(floats(4), 1, {1, 0, 0.2, 0.4, 0, 0, 0, not_a_number}).pixels,
              ElementsAre(0x663300ff, palette::not_finite));
  EXPECT_THAT(HostDrawing(floats(5), 1, {0.2, 1, 1, 1, 1, 0.4, 0, 0, 0, 0}).pixels,
              ElementsAre(gray_of(51), gray_of(102)));
}

TEST(Picture, BecomesAHeatMapWhereMostValuesAreOutOfRange) {
  const HostDrawing picture(floats(), 1, {-2, 0.5, 4, not_a_number});
  EXPECT_EQ(picture.drawn.drawing, Drawing::HeatMap);
  EXPECT_EQ(picture.drawn.least, -2);
  EXPECT_EQ(picture.drawn.greatest, 4);
  EXPECT_THAT(picture.pixels, ElementsAre(palette::heat.front(), heat_colour(2.5 / 6),
                                          palette::heat.back(), palette::not_finite));
}

TEST(HeatMap, ReadsEveryScalar) {
  std::mt19937 random(1);
  for (const Scalar scalar : every_scalar()) {
    std::vector<double> values(3 * 7 * 211);
    for (double& value : values) value = std::ldexp(static_cast<int>(random()), -19);
    values[0] = 0;
    const HostDrawing map({"", scalar, 3}, 7, values, false);
    if (scalar == Scalar::U8) continue;  // which is RGB
    std::vector<double> shown;
    for (std::size_t i = 0; i < map.bytes.size(); i += map.buffer.element.bytes()) {
      shown.push_back(read_scalar(scalar, &map.bytes[i]));
    }
    const auto [least, greatest] = std::ranges::minmax(shown);
    EXPECT_EQ(map.drawn.least, least);
    EXPECT_EQ(map.drawn.greatest, greatest);
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const double share = (shown[i] - least) / (greatest - least);
      ASSERT_THAT(map.pixels[i],
                  testing::AnyOf(heat_colour(share - 1e-6), heat_colour(share + 1e-6)));
    }
  }
}

TEST(HeatMap, SpansAnyRange) {
  for (const double size : {3e38, 1e-44}) {
    EXPECT_THAT(HostDrawing(floats(), 1, {-size, 0, size}, false).pixels,
                ElementsAre(heat_colour(0), heat_colour(0.5), heat_colour(1)));
  }
  EXPECT_THAT(HostDrawing(floats(), 1, {5, 5}, false).pixels, testing::Each(heat_colour(0)));
  EXPECT_EQ(HostDrawing(floats(), 1, {infinite}, false).drawn.greatest, 0);
}

TEST(Plot, HasABarFromZeroForEachOfAFewElements) {
  std::vector<double> values(15, 0);
  values[0] = 300;
  values[1] = -211;
  values[2] = 0.01;
  values[3] = not_a_number;
  const HostDrawing plot(floats(), 0, values);  // one row per unit, with zero on row 300
  EXPECT_EQ(plot.drawn.least, -211);
  EXPECT_EQ(plot.drawn.greatest, 300);
  EXPECT_EQ(plot.drawn.not_finite, 1);
  const auto middle = [](int element) { return (2 * element + 1) * 1024 / 30; };
  EXPECT_EQ(plot.at(middle(0), 0), palette::plot_bar);
  EXPECT_EQ(plot.at(middle(0), 300), palette::plot_zero);
  EXPECT_EQ(plot.count_in_column(middle(0), palette::plot_bar), 300);
  EXPECT_EQ(plot.count_in_column(middle(1), palette::plot_bar), 211);
  EXPECT_EQ(plot.count_in_column(middle(2), palette::plot_bar), 1);
  EXPECT_EQ(plot.count_in_column(middle(3), palette::not_finite), 511);
  EXPECT_EQ(plot.count_in_column(middle(4), palette::plot_ground), 511);
  EXPECT_EQ(plot.count_in_column(1024 / 15, palette::plot_ground), 511);
}

TEST(Plot, KeepsZeroOnItsAxis) {
  const HostDrawing negative(floats(), 0, {-4});
  EXPECT_EQ(negative.drawn.greatest, 0);
  EXPECT_EQ(negative.at(512, 0), palette::plot_zero);
  EXPECT_EQ(negative.count_in_column(512, palette::plot_bar), 511);
  const HostDrawing flat(floats(), 0, std::vector<double>(256, 0));
  EXPECT_EQ(flat.drawn.greatest, 1);
  EXPECT_EQ(flat.at(512, 511), palette::plot_zero);
}

TEST(Plot, LosesNoPeakAmongManyElements) {
  std::vector<double> values(300'007, 100);
  values.back() = 511;
  values[150'100] = not_a_number;
  const HostDrawing plot(floats(), 0, values);
  EXPECT_EQ(plot.count_in_column(1023, palette::plot_bar), 412);
  EXPECT_EQ(plot.count_in_column(1022, palette::plot_bar), 1);
  EXPECT_EQ(plot.count_in_column(1022, palette::plot_stem), 99);
  EXPECT_EQ(plot.at(512, 0), palette::not_finite);
}

void expect_same_on(Device& device, const HostDrawing& host) {
  const GpuAllocation elements = device.allocate(host.bytes.size());
  const GpuAllocation pixels = device.allocate(host.pixels.size() * sizeof(Texel));
  device.copy(elements.get(), host.bytes.data(), host.bytes.size());
  const Drawn drawn = device.draw(host.buffer, host.layout, elements.get(), pixels.get());
  EXPECT_EQ(drawn.drawing, host.drawn.drawing);
  EXPECT_EQ(drawn.least, host.drawn.least);
  EXPECT_EQ(drawn.greatest, host.drawn.greatest);
  EXPECT_EQ(drawn.not_finite, host.drawn.not_finite);
  EXPECT_TRUE(on_gpu::download<Texel>(device, pixels.get(), host.pixels.size()) == host.pixels);
}

TEST(DeviceDrawing, EqualsTheHosts) {
  GPU_OR_SKIP(gpu);
  std::mt19937 random(2);
  const auto random_values = [&](std::size_t count, double size) {
    std::vector<double> values(count);
    for (double& value : values) value = std::uniform_real_distribution(-0.1, 1.1)(random) * size;
    values[17] = not_a_number;
    values[1000] = -infinite;
    return values;
  };
  for (const Scalar scalar : every_scalar()) {
    for (int channels = 1; channels <= 5; ++channels) {
      for (const double size : {1e-41, 1.0, 255.0, 3e38}) {
        SCOPED_TRACE(testing::Message()
                     << static_cast<int>(scalar) << "x" << channels << " " << size);
        const std::vector<double> values = random_values(channels * 37 * 101, size);
        expect_same_on(*gpu.device, {{"", scalar, channels}, 37, values});
        expect_same_on(*gpu.device, {{"", scalar, channels}, 37, values, false});
      }
    }
  }
  const std::vector<double> many = random_values(1001 * 999, 1);
  expect_same_on(*gpu.device, {floats(), 999, many});
  expect_same_on(*gpu.device, {floats(), 999, many, false});
  expect_same_on(*gpu.device, {floats(), 0, many});
}

}  // namespace
}  // namespace wg
