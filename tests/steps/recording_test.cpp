#include "steps/recorded.hpp"

namespace wg::steps {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

constexpr LaneMask all = ~LaneMask{0};

std::vector<std::pair<int, LaneMask>> lines_and_lanes(const Recording& recording) {
  std::vector<std::pair<int, LaneMask>> path;
  path.reserve(recording.steps.size());
  for (const Step& step : recording.steps) path.emplace_back(step.line, step.lanes);
  return path;
}

std::span<const Touch> touches_on(const Recording& recording, int line) {
  return recording.touches_of(*std::ranges::find(recording.steps, line, &Step::line));
}

TEST(Recording, LanesPartAtAnIfAndDropOutOfALoop) {
  const RecordingPtr recording = recorded(R"(__global__ void k(int* out) {
  int t = threadIdx.x, v;
  if (t % 2 == 0) {
    v = t + 10;
  } else {
    v = t + 20;
  }
  for (int i = 0; i < t; ++i) {
    v += 100;
  }
  out[t] = v;
}
//@ block: 3
//@ blocks: 1
//@ arg out: result [3]
)");
  EXPECT_THAT(
      lines_and_lanes(*recording),
      ElementsAre(Pair(1, 7), Pair(2, 7), Pair(3, 7), Pair(4, 5), Pair(6, 2), Pair(8, 7),
                  Pair(9, 6), Pair(8, 6), Pair(9, 4), Pair(8, 4), Pair(11, 7), Pair(12, 7)));
  const Touch& store = touches_on(*recording, 11).front();
  EXPECT_EQ(store.kind, AccessKind::Store);
  EXPECT_THAT(recording->values_of(store, 0), ElementsAre(10));
  EXPECT_THAT(recording->values_of(store, 1), ElementsAre(121));
  EXPECT_THAT(recording->values_of(store, 2), ElementsAre(212));
  EXPECT_EQ(recording->steps.back().exiting, 7U);
}

TEST(Recording, LanesExitAtTheirReturnAndEachTurnOfALoopOnOneLineIsAStep) {
  const RecordingPtr recording = recorded(R"(__global__ void k(const int* in, int* out) {
  if (threadIdx.x >= 8) return;
  int sum = 0;
  for (int i = 0; i < 3; ++i) sum += in[i + threadIdx.x];
  out[threadIdx.x] = sum;
}
//@ block: 32
//@ blocks: 1
//@ arg in: values 1 2 3 4 5 6 7 8 9 10 [10]
//@ arg out: result [8]
)");
  EXPECT_THAT(lines_and_lanes(*recording),
              ElementsAre(Pair(1, all), Pair(2, all), Pair(3, 255), Pair(4, 255), Pair(4, 255),
                          Pair(4, 255), Pair(4, 255), Pair(5, 255), Pair(6, 255)));
  EXPECT_EQ(recording->steps[1].exiting, all - 255);
  for (int turn = 0; turn < 3; ++turn) {
    const std::span<const Touch> touches = recording->touches_of(recording->steps[3 + turn]);
    ASSERT_EQ(touches.size(), 1U);
    EXPECT_THAT(recording->values_of(touches[0], 7), ElementsAre(8 + turn));
  }
}

TEST(Recording, PiecesOfAnElementAreOneTouchAndLocalMemoryIsNone) {
  const RecordingPtr recording = recorded(R"(struct Rgb { unsigned char r, g, b; };
__global__ void k(const Rgb* in, uchar4* out) {
  const int i = 76 * 31 + threadIdx.x;
  const int sum = in[i].b + in[i].r + in[i].g;
  out[i] = make_uchar4(1, 2, sum, 255);
}
//@ block: 32
)");
  // The gradient at (5, 31) of 76x62 is 255 * 5 / 76, 255 * 31 / 62 and 5 xor 31.
  const std::span<const Touch> loads = touches_on(*recording, 4);
  ASSERT_EQ(loads.size(), 1U);
  EXPECT_THAT(recording->values_of(loads[0], 5), ElementsAre(16, 127, 26));
  EXPECT_EQ(recording->arrays[loads[0].array].element_at(loads[0].offsets[5]), "in[2361]");
  const std::span<const Touch> stores = touches_on(*recording, 5);
  ASSERT_EQ(stores.size(), 1U);
  EXPECT_THAT(recording->values_of(stores[0], 5), ElementsAre(1, 2, 169, 255));
}

TEST(Recording, SharedArraysHaveTheTypesAndShapesOfTheSource) {
  const RecordingPtr recording = recorded(R"(#define SIDE 4
constexpr int n = 6;
__global__ void k(float* out) {
  __shared__ unsigned short padded[SIDE][SIDE + 1];
  __shared__ double square[n][n], flat[100];
  extern __shared__ float halo[];
  const int x = threadIdx.x, y = threadIdx.y;
  padded[y][x] = 60000;
  square[y][x] = flat[0] = 1;
  for (int i = 4 * y + x; i < 42; i += 16) halo[i] = i;
  __syncthreads();
  out[4 * y + x] = halo[7 * y + x] + padded[x][y] + square[x][y];
}
//@ block: 4x4
//@ shared-bytes: 4 * 42
)");
  const auto array = [&](const char* name) {
    return recording->arrays[array_named(*recording, name)];
  };
  EXPECT_EQ(array("padded").columns, 5);
  EXPECT_EQ(array("padded").element_at(2 * 13), "padded[2][3]");
  EXPECT_THAT(recording->values_of(touches_on(*recording, 8)[0], 0), ElementsAre(60000));
  EXPECT_EQ(array("square").columns, 6);
  EXPECT_EQ(array("flat").columns, 32);
  EXPECT_EQ(array("flat").cells, 100);
  EXPECT_EQ(array("halo").columns, 7);
  EXPECT_EQ(array("halo").element_at(4 * 9), "halo[9]");
  EXPECT_EQ((array("halo").bank_at(4 * 33) - array("halo").bank_at(0) + 32) % 32, 1);
}

TEST(Recording, ALaterLaunchReadsWhatEarlierOnesLeft) {
  const RecordingPtr recording = recorded(R"(__global__ void first(int* mid) {
  mid[blockIdx.x * 32 + threadIdx.x] = 7 * blockIdx.x + threadIdx.x;
}
__global__ void second(const int* mid, int* out) {
  out[blockIdx.x * 32 + threadIdx.x] = mid[95 - blockIdx.x * 32 - threadIdx.x];
}
//@ block: 32
//@ blocks: 3
//@ kernel: first
//@ kernel: second
//@ arg mid: scratch [96]
//@ arg out: result [96]
)");
  EXPECT_THAT(recording->values_of(touches_on(*recording, 5)[0], 1), ElementsAre(7 * 2 + 30));
}

TEST(Recording, ALaterLaunchReadsADeviceVariableOfAnEarlierOne) {
  const RecordingPtr recording = recorded(R"(__device__ int total = 5;
__global__ void first() { atomicAdd(&total, 2); }
__global__ void second(int* out) {
  out[threadIdx.x] = total;
}
//@ block: 32
//@ blocks: 3
//@ kernel: first
//@ kernel: second
//@ arg out: result [32]
)");
  EXPECT_THAT(recording->values_of(touches_on(*recording, 4)[0], 0), ElementsAre(5 + 2 * 96));
}

TEST(Recording, AnEndlessKernelIsCutAtEitherLimit) {
  const std::string text = R"(__global__ void k(volatile int* out) {
  while (true) out[threadIdx.x] = 1;
}
//@ block: 32
)";
  const RecordingPtr by_steps = recorded(text, {0, 0, 0}, {.steps = 1000});
  EXPECT_TRUE(by_steps->is_cut);
  EXPECT_EQ(by_steps->steps.size(), 1000U);
  const RecordingPtr by_bytes = recorded(text, {0, 0, 0}, {.touch_bytes = 100'000});
  EXPECT_TRUE(by_bytes->is_cut);
  EXPECT_EQ(by_bytes->touches.size(), 100'000 / (sizeof(Touch) + 128) + 1);
  Cursor cursor(by_steps);
  cursor.move(Stride::Barrier, true);
  EXPECT_EQ(cursor.moment().warps[0].state, WarpView::State::Running);
}

TEST(Recording, ABadAccessIsAFaultOfItsStep) {
  const RecordingPtr recording = recorded(R"(__global__ void k(int* out) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  out[i] = i;
}
//@ block: 64
//@ blocks: 2
//@ arg out: result [100]
)",
                                          {1, 0, 0});
  Cursor cursor(recording);
  cursor.move(Stride::Fault, true);
  const Moment moment = cursor.moment();
  ASSERT_NE(moment.fault, nullptr);
  EXPECT_EQ(moment.fault->kind, FindingKind::OutOfBounds);
  EXPECT_EQ(moment.fault->thread, 36);
  EXPECT_THAT(moment.fault->message, HasSubstr("out[100]"));
  EXPECT_EQ(cursor.bookmark(), (Bookmark{.warp = 1, .line = 3, .visit = 1}));
  EXPECT_THAT(moment.arrays[array_named(*recording, "out")].written, ElementsAre(CellRun{64, 36}));
  cursor.move(Stride::Fault, true);
  EXPECT_EQ(cursor.bookmark().line, 3);
}

}  // namespace
}  // namespace wg::steps
