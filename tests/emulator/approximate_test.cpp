#include "emulator/ops/approximate.hpp"

#include <gtest/gtest.h>

#include <random>

namespace wg::emu {
namespace {

TEST(Approximate, FunctionsAgreeWithFloat64) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 20'000; ++i) {
    const auto size =
        static_cast<float>(std::exp2(std::uniform_real_distribution(-30.0, 20.0)(random)));
    const double x = i % 2 == 0 ? size : -size;
    const auto expect_close = [&](double got, double exact) {
      if (std::isnormal(exact)) {
        EXPECT_NEAR(got, exact, 1e-11 * std::abs(exact)) << x;
      }
    };
    expect_close(approximate::exp2(x), std::exp2(x));
    expect_close(approximate::tanh(x), std::tanh(x));
    expect_close(approximate::log2(x), std::log2(x));
    expect_close(approximate::sin(x), std::sin(x));
    expect_close(approximate::cos(x), std::cos(x));
  }
}

TEST(Approximate, FunctionsKeepTheirSpecialValues) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(approximate::exp2(10), 1024);
  EXPECT_EQ(approximate::exp2(-infinity), 0);
  EXPECT_EQ(approximate::exp2(infinity), infinity);
  EXPECT_EQ(approximate::log2(0.125), -3);
  EXPECT_EQ(approximate::log2(-0.0), -infinity);
  EXPECT_EQ(approximate::log2(infinity), infinity);
  EXPECT_EQ(approximate::tanh(-infinity), -1);
  EXPECT_EQ(approximate::cos(0), 1);
  EXPECT_TRUE(std::signbit(approximate::sin(-0.0)) && std::signbit(approximate::tanh(-0.0)));
  for (const double nan :
       {approximate::log2(-1), approximate::sin(infinity), approximate::tanh(NAN),
        approximate::exp2(NAN), approximate::log2(NAN)}) {
    EXPECT_TRUE(std::isnan(nan));
  }
}

}  // namespace
}  // namespace wg::emu
