#include "observers/estimator.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "observers/estimate/block_sample.hpp"
#include "support/plans.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Estimate estimate_of(const KernelFile& file, Extent size, std::optional<Dim3> block = {},
                     const char* card = "h100") {
  return estimate_time(plan_of(file, size, block), find_card(card)).value();
}

KernelFile sound_file(const std::string& name, const Overrides& overrides = {}) {
  return file_at("data/kernels/sound/" + name + ".cu", overrides);
}

TEST(Estimate, SmallBlocksWaitToBeStarted) {
  const Estimate estimate =
      estimate_of(file_of_variant("grayscale", "pixel"), {3840, 2160}, Dim3{8, 4});
  const CardRates rates = find_card("h100").rates;
  EXPECT_EQ(estimate.bound, Limit::BlockStarts);
  EXPECT_EQ(estimate.reason, "Limited by starting 259,200 blocks; use more threads per block");
  EXPECT_NEAR(estimate.time_ms, rates.launch_us / 1e3 + 259'200 * rates.block_start_ns / 1e6, 1e-9);
  EXPECT_DOUBLE_EQ(estimate.traffic.requested_bytes, 8.0 * 3840 * 2160);
  EXPECT_THAT(estimate.caveats, IsEmpty());
}

TEST(Estimate, NamesTheLimitAndItsLine) {
  struct Case {
    const char* kernel;
    Limit bound;
    int line;
    const char* words;
  };
  for (const Case& each : {Case{"transpose-naive", Limit::L2, 7, "uncoalesced stores"},
                           Case{"transpose-tiled", Limit::L1, 13, "bank conflicts"},
                           Case{"histogram-global", Limit::Atomics, 9, "atomics"},
                           Case{"collatz", Limit::Issue, 0, "instruction issue"}}) {
    const Estimate estimate = estimate_of(sound_file(each.kernel), {2048, 1024});
    EXPECT_EQ(estimate.bound, each.bound) << each.kernel;
    EXPECT_THAT(estimate.reason, HasSubstr(each.words));
    if (each.line != 0) {
      EXPECT_EQ(estimate.limits[each.bound].lines.at(0).place.line, each.line) << each.kernel;
    }
  }
}

TEST(Estimate, DoublesAreSlowOnAGamingCard) {
  const KernelFile file = file_at("data/kernels/developed-on/newton-double.cu");
  const Estimate gaming = estimate_of(file, {1280, 720}, {}, "rtx4090");
  EXPECT_EQ(gaming.bound, Limit::Doubles);
  EXPECT_GT(gaming.time_ms, 10 * estimate_of(file, {1280, 720}).time_ms);
}

TEST(Estimate, OnlyWhatOutgrowsL2ComesFromDram) {
  EXPECT_EQ(estimate_of(sound_file("invert"), {1024, 512}, {}, "h100").traffic.dram_bytes, 0);
  EXPECT_NEAR(estimate_of(sound_file("invert"), {2048, 1024}, {}, "t4").traffic.dram_bytes, 8 << 21,
              1);
}

TEST(Estimate, TilingCutsTheRequestedBytesAndKeepsTheFlops) {
  const double n = 256;
  const Traffic naive = estimate_of(sound_file("matmul-naive"), {256, 256}).traffic;
  const Traffic tiled = estimate_of(sound_file("matmul-tiled"), {256, 256}).traffic;
  EXPECT_NEAR(naive.flops, 2 * n * n * n, 1);
  EXPECT_NEAR(tiled.flops, 2 * n * n * n, 1);
  EXPECT_NEAR(naive.requested_bytes, 4 * n * n * (2 * n + 1), 1);
  EXPECT_NEAR(tiled.requested_bytes, 4 * n * n * (2 * n / 16 + 1), 1);
}

TEST(Estimate, PassesAddUp) {
  const Estimate estimate = estimate_of(sound_file("two-passes"), {640, 480});
  ASSERT_EQ(estimate.passes.size(), 2U);
  EXPECT_EQ(estimate.passes[1].kernel, "down_columns");
  EXPECT_DOUBLE_EQ(estimate.time_ms, estimate.passes[0].time_ms + estimate.passes[1].time_ms);
  double share = 0;
  for (const LineShare& line : estimate.limits[Limit::L1].lines) share += line.share;
  EXPECT_NEAR(share, 1, 1e-9);
}

// These would take minutes to emulate in full.
TEST(Estimate, FollowsOnlyTheStartOfLongLoops) {
  const Estimate estimate = estimate_of(file_of_text(R"(//@ blocks: 3
//@ block: 64
//@ arg outer: 30001
//@ arg inner: 70003
__global__ void spin(float* out, int outer, int inner) {
  float v = threadIdx.x;
  for (long long i = 0; i < outer; i += 3) {
    for (int j = inner; j > 0; --j) v = fmaf(v, v, 1);
    __syncthreads();
  }
  out[threadIdx.x] = v;
})"),
                                        {64, 64});
  EXPECT_NEAR(estimate.traffic.flops / (2.0 * 3 * 64 * 10001 * 70003), 1, 0.001);
  EXPECT_EQ(estimate.reason,
            "Limited by latency, with work for only 3 of 132 SMs; use more blocks");
  EXPECT_THAT(estimate.caveats, IsEmpty());

  const KernelFile strided =
      file_at("data/kernels/developed-on/few-blocks.cu", {{"arg count", "1"}});
  EXPECT_NEAR(estimate_of(strided, {2048, 2048}).traffic.requested_bytes / (8 << 22), 1, 0.001);
}

TEST(Estimate, AdmitsThatAnEndlessKernelTakesLonger) {
  const KernelFile file = file_of_text(R"(__global__ void wait(volatile float* out) {
  while (out[0] >= 0) out[1] = 1;
})");
  EXPECT_THAT(estimate_of(file, {64, 64}).caveats, ElementsAre(HasSubstr("too low")));
}

TEST(Estimate, MakesNoContentsThatDecideNothing) {
  const auto makes_input = [](const char* kernel) {
    KernelPlan plan = plan_of(sound_file(kernel));
    bool is_made = false;
    Buffer& input = *std::ranges::find(plan.buffers, "in", &Buffer::name);
    input.contents = std::make_shared<Contents>(input.bytes(), [&](auto) { is_made = true; });
    estimate_time(plan, find_card("h100"));
    return is_made;
  };
  EXPECT_FALSE(makes_input("invert"));
  EXPECT_TRUE(makes_input("histogram-global"));
}

TEST(Estimate, ALaterLaunchRunsOnTheResultsOfAnEarlierOne) {
  const KernelFile file = file_of_text(R"(//@ kernel: fill
//@ kernel: use
//@ arg trips: scratch
//@ arg out: result
//@ arg n: width * height
__global__ void fill(int* trips, int n) { trips[blockIdx.x * blockDim.x + threadIdx.x] = 10; }
__global__ void use(const int* trips, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
  for (int k = 0; k < trips[i]; ++k) v = fmaf(v, v, 1);
  out[i] = v;
})");
  const Estimate small = estimate_of(file, {256, 256});
  EXPECT_NEAR(small.traffic.flops, 20 << 16, 1);
  EXPECT_THAT(small.caveats, IsEmpty());
  EXPECT_THAT(estimate_of(file, {2048, 1024}).caveats, testing::Contains(HasSubstr("earlier one")));
}

TEST(Estimate, CanBeStoppedAndRefusesABlockThatDoesNotFit) {
  const KernelPlan plan = plan_of(sound_file("invert"));
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(estimate_time(plan, find_card("h100"), stop.get_token()));

  Card small = find_card("t4");
  small.threads_an_sm = 128;
  EXPECT_THAT([&] { estimate_time(plan, small); },
              testing::ThrowsMessage<CardError>(HasSubstr("for lack of threads")));
}

// An H100 takes 36 ms for the first of these. The others give the same work to another block.
TEST(Estimate, FindsOneBusyThreadAnywhereInTheGrid) {
  for (const char* start :
       {"if (threadIdx.x || threadIdx.y || blockIdx.x || blockIdx.y) return; int rows = height;",
        "if (threadIdx.x || threadIdx.y || blockIdx.x != 21 || blockIdx.y != 5) return; int rows = "
        "height;",
        "if (threadIdx.x || threadIdx.y) return; int rows = blockIdx.x == 3 && blockIdx.y == 29 ? "
        "height : 0;"}) {
    const Estimate estimate = estimate_of(file_of_text(fmt::format(R"(
__global__ void transpose(const float* in, float* out, int width, int height) {{
  {}
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < width; x++) out[x * height + y] = in[y * width + x];
}}
//@ block: 32x32
//@ arg in: picture
//@ arg out: result [width][height]
)",
                                                                   start)),
                                          {1024, 1024});
    EXPECT_THAT(estimate.time_ms, testing::AllOf(testing::Gt(36 / 2.0), testing::Lt(36 * 2.0)))
        << start;
    EXPECT_THAT(estimate.caveats, testing::Contains(HasSubstr("1 of the 1,024 blocks"))) << start;
  }
}

TEST(BlockSample, HoldsEachBlockOnce) {
  for (const std::int64_t blocks : {1, 2, 131, 133, 1056, 1057, 9973}) {
    for (const int resident : {1, 3, 32}) {
      const BlockSample sample(blocks, 132, resident);
      std::multiset<std::int64_t> seen;
      for (std::int64_t n = 0; n < sample.groups(); ++n) {
        for (const std::int64_t block : sample.group(n)) seen.insert(block);
      }
      ASSERT_EQ(std::ssize(seen), blocks);
      EXPECT_EQ(std::ranges::adjacent_find(seen), seen.end());
      EXPECT_EQ(*seen.rbegin(), blocks - 1);
    }
  }
}

}  // namespace
}  // namespace wg
