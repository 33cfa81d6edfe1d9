// Which thread writes a pixel, for kernels that deal out their work in different ways.
#include <gtest/gtest.h>

#include "support/jobs.hpp"
#include "trace/inspection.hpp"
#include "trace/overlay_map.hpp"

namespace wg {
namespace {

const std::string kernels = R"(
__global__ void mirrored(float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[(height - 1 - y) * width + width - 1 - x] = x;
}
__global__ void pairs(float* out, int n) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int j = i; j < min(i + 2, n); ++j) out[j] = j;
}
__global__ void order(int* places, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) places[i] = n - 1 - i;
}
__global__ void scatter(const int* places, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[places[i]] = i;
}
)";

constexpr Extent size{301, 223};

/// Holds the inspector and the overlay to `writer`, which gives a pixel's block and thread.
void expect_writers(const Setup& setup,
                    const std::function<std::pair<int, int>(int, int)>& writer) {
  const JobPtr job = job_of(setup);
  const int pass = job->plan.passes() - 1;
  OverlayMap map;
  draw_overlay_map(
      {job, pass, lattice_over({}, {size.width, size.height}, size), Overlay::Memory, {}, true},
      nullptr, [&](OverlayMap latest) { map = std::move(latest); }, {});
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Cell cell = *map.at({x, y});
      ASSERT_EQ(std::pair(int(cell.block) - 1, int(cell.thread)), writer(x, y)) << x << "," << y;
    }
  }
  for (const Point pixel : {Point{0, 0}, {300, 222}, {17, 200}, {299, 3}}) {
    Inspection found;
    inspect({job, pass, pixel}, nullptr, [&](Inspection latest) { found = std::move(latest); }, {});
    ASSERT_TRUE(found.thread);
    EXPECT_EQ(std::pair(int(found.launch().grid.number_of(found.trace->block)), *found.thread),
              writer(pixel.x, pixel.y));
  }
}

TEST(WriterMap, FollowsAGridStride) {
  expect_writers(setup_of("grayscale", "grid-stride", size, {4, 3}), [](int x, int y) {
    return std::pair(y / 3 % 64 * 64 + x / 4 % 64, y % 3 * 4 + x % 4);
  });
}

TEST(WriterMap, FollowsTilesOfAFlatGrid) {
  expect_writers(
      setup_of("circles", "tiled", size, {33, 3}, {{{"tile", Extent{5, 3}}, {"work", 1}}}),
      [](int x, int y) {
        const int i = (y / 3 * 61 + x / 5) * 15 + y % 3 * 5 + x % 5;
        return std::pair(i / 99, i % 99);
      });
}

TEST(WriterMap, FollowsAMirror) {
  expect_writers(setup_of_text(kernels, size), [](int x, int y) {
    return std::pair((222 - y) / 16 * 19 + (300 - x) / 16, (222 - y) % 16 * 16 + (300 - x) % 16);
  });
}

TEST(WriterMap, FollowsRunsOfSeveralElements) {
  expect_writers(setup_of_text("//@ kernel: pairs" + kernels, size), [](int x, int y) {
    const int i = (y * 301 + x) / 2;
    return std::pair(i / 256, i % 256);
  });
}

TEST(WriterMap, FollowsIndicesThatAnEarlierLaunchWrote) {
  expect_writers(setup_of_text("//@ kernel: order\n//@ kernel: scatter" + kernels, size),
                 [](int x, int y) {
                   const int i = 301 * 223 - 1 - (y * 301 + x);
                   return std::pair(i / 256, i % 256);
                 });
}

}  // namespace
}  // namespace wg
