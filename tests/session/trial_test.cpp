// The guard against launches that would trip a display's watchdog.
#include "engine/trial.hpp"

#include <gtest/gtest.h>

#include "model/cards.hpp"
#include "support/plans.hpp"

namespace wg {
namespace {

double expected_ms_of(const std::string& body, Extent size, const char* card) {
  const Plan plan =
      plan_of(file_of_text("__global__ void work(float* out, int width, int height) {\n" + body +
                           "\n}\n//@ block: 16x16\n//@ arg out: result\n"),
              size);
  return try_sample_blocks(plan, find_card(card), true, {}).expected_ms;
}

TEST(Trial, SeesOneBusyThreadInAnyBlock) {
  // Each of a million turns waits at least 4 cycles for the one before, at 1.98 GHz.
  EXPECT_GT(expected_ms_of(R"(
  if (threadIdx.x || threadIdx.y || blockIdx.x != 9 || blockIdx.y != 50) return;
  float x = 0;
  for (int i = 0; i < width * height; ++i) x = x * 0.5f + i;
  *out = x;)",
                           {1024, 1024}, "h100"),
            2);
}

TEST(Trial, UsesTheCardsRateForDoubles) {
  // An RTX 3060 has 28 SMs with 2 units for doubles each, at 1.777 GHz.
  const double least_ms = 512.0 * 512 * 1000 / (28 * 2 * 1.777e6);
  const double expected_ms = expected_ms_of(R"(
  double x = threadIdx.x;
  for (int i = 0; i < 1000; ++i) x = x * 0.5 + 1;
  out[(blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x] = x;)",
                                            {512, 512}, "rtx3060");
  EXPECT_GE(expected_ms, least_ms);
  EXPECT_LT(expected_ms, 1.5 * least_ms);
}

}  // namespace
}  // namespace wg
