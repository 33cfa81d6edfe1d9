#include "kernels/engines.hpp"

namespace wg {
namespace {

class Average : public OnEngine {};

TEST_P(Average, RoundsTheFloat64Mean) {
  for (const Extent size : {Extent{1, 1}, {76, 62}, {5, 3}, {300, 2}}) {
    for (const int window : {1, 3, 63}) {
      const reference::Bytes rgba = reference::random_rgba(size);
      const std::vector<double> expected =
          reference::correlate(rgba, size, std::vector(window, 255.0 / window), {window, 1}, false);
      run_all("average", {{{{"window", window}}}, size}, rgba,
              {{1, 1}, {4, 3}, {33, 7}, {128, 1}, {1024, 1}},
              [&](const std::string&, const std::vector<Texel>& output) {
                for (std::size_t i = 0; i < output.size(); ++i) {
                  ASSERT_NEAR(channel(output[i], 1), expected[i], 0.501) << "pixel " << i;
                  ASSERT_EQ(channel(output[i], 3), 255);
                }
              });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, Average, testing::Values("emulator", "cpu", "gpu"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace wg
