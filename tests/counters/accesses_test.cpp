// The expected figures are worked out by hand.
#include "counters/counting.hpp"

namespace wg {
namespace {

/// One warp runs `body`.
Counts count_warp(const std::string& body) {
  return count_plan(plan_of(file_of_text(R"(//@ size: 64x64
//@ block: 32 fixed
//@ blocks: 1
//@ arg in: picture
//@ arg out: result zeros
//@ arg one: 1
__global__ void k(const float* in, float* out, int one) {
  __shared__ float s[256];
  const int t = threadIdx.x;
)" + body + "\n}\n")));
}

SiteCounts shared_loads_of(const std::string& sum) {
  return count_warp("s[t ^ one] = in[t];\n__syncthreads();\nout[t] = " + sum + ";")
      .total(Action::SharedLoad);
}

TEST(Accesses, AlignedNeighboursInSharedMemoryAreOneRequest) {
  const SiteCounts four = shared_loads_of("s[4 * t] + s[4 * t + 1] + s[4 * t + 2] + s[4 * t + 3]");
  EXPECT_EQ(four.requests, 1);
  EXPECT_EQ(four.cost, 4);
  EXPECT_EQ(four.least, 4);
  const SiteCounts two = shared_loads_of("s[2 * t] + s[2 * t + 1]");
  EXPECT_EQ(two.requests, 1);
  EXPECT_EQ(two.cost, 2);
}

TEST(Accesses, NeighboursOfUnknownAlignmentStayApart) {
  const SiteCounts loads = shared_loads_of("s[t * one] + s[t * one + 1]");
  EXPECT_EQ(loads.requests, 2);
  EXPECT_EQ(loads.cost, 2);
  EXPECT_EQ(shared_loads_of("s[2 * t + 1] + s[2 * t + 2]").requests, 2);
}

TEST(Accesses, TwoFarWordsOfAVectorAreLoadedOneByOne) {
  const SiteCounts loads = count_warp("float4 v = ((const float4*)in)[t];\nout[t] = v.x + v.w;")
                               .total(Action::GlobalLoad);
  EXPECT_EQ(loads.requests, 2);
  EXPECT_EQ(loads.cost, 32);
}

TEST(Accesses, AtomicsAreCountedApartAndOnlyAddingOneIsPooled) {
  const Counts counts = count_warp(R"(
      atomicAdd((int*)&s[t / 8], 1);
      atomicAdd((int*)&s[8 + t / 8], one + 1);
      if (t < 24) atomicAdd(&out[t], s[t]);)");
  std::vector<std::int64_t> wavefronts;
  for (const auto& [site, figures] : counts.sites) {
    if (site.action == Action::SharedAtomic) wavefronts.push_back(figures.cost);
  }
  EXPECT_THAT(wavefronts, testing::ElementsAre(1, 8));
  EXPECT_EQ(counts.total(Action::GlobalAtomic).cost, 3);
  EXPECT_EQ(counts.total(Action::GlobalAtomic).buffer, "out");
  EXPECT_EQ(counts.total(Action::GlobalStore).requests, 0);
  EXPECT_EQ(counts.idle_threads, 8);
}

TEST(Accesses, TheSharedAverageLoadsEachPixelOnce) {
  for (const auto& [variant, loads] : {std::pair{"naive", 384}, {"shared", 130}}) {
    const KernelPlan plan =
        plan_of(file_of_variant("average", variant), Extent{128, 1}, Dim3{128, 1});
    EXPECT_EQ(count_plan(plan).total(Action::GlobalLoad).lanes, loads);
  }
}

TEST(Accesses, EachWarpOfTheLatestBlockHasItsOwnFigures) {
  // The corner block of a 76x62 picture has 12 columns and 14 rows in it, and a warp is two rows.
  const KernelPlan plan =
      plan_of(file_of_variant("grayscale", "pixel"), Extent{76, 62}, Dim3{16, 16});
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  BlockRunner runner(launch);
  Counter counter(launch);
  runner.run({0, 0, 0}, counter);
  runner.run({4, 3, 0}, counter);

  const Site guard{branches_of(counter.counts()).at(0).first, Action::Branch};
  EXPECT_EQ(counter.warps()[0].storing, 0x0fff0fffU);
  EXPECT_EQ(counter.warps()[0].sectors, 8);
  EXPECT_EQ(counter.warps()[0].least_sectors, 6);
  EXPECT_EQ(counter.taking(0, guard), Taking::Some);
  EXPECT_EQ(counter.warps()[7].storing, 0U);
  EXPECT_EQ(counter.taking(7, guard), Taking::None);
  EXPECT_EQ(counter.counts().idle_threads, 256 - 12 * 14);
}

}  // namespace
}  // namespace wg
