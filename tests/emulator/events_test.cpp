// What observers hear.
#include "emulator/rig.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::Pair;

std::vector<std::pair<int, LaneMask>> lines_and_lanes(const Emulation& run) {
  std::vector<std::pair<int, LaneMask>> seen;
  seen.reserve(run.accesses.size());
  for (const auto& access : run.accesses) seen.emplace_back(access.line, access.lanes);
  return seen;
}

TEST_P(BothBuilds, JoinsLanesAfterBranchesLoopsAndEarlyReturns) {
  const Emulation run(plan(R"(__global__ void k(volatile int* out) {
    int t = threadIdx.x;
    if (t == 7) return;
    if (t & 1) out[t] = 1;
    _Pragma("unroll 1") for (int i = 0; i < t / 3; ++i)
      out[t] = i;
    out[t] = 2;
  })",
                           {8}),
                      Observer::Accesses);
  EXPECT_THAT(lines_and_lanes(run),
              ElementsAre(Pair(4, 0x2a), Pair(6, 0x78), Pair(6, 0x40), Pair(7, 0x7f)));
}

TEST_P(BothBuilds, NamesSharedArraysAndLaysThemOutAsACardDoes) {
  Plan laid_out = plan(R"(namespace space { __global__ void k(int* out) {
    __shared__ volatile char flags[5];
    __shared__ volatile double sums[3];
    extern __shared__ volatile int rest[];
    flags[threadIdx.x] = 1;
    sums[threadIdx.x + 1] = 2;
    rest[threadIdx.x + 2] = 3;
  } })",
                       {1});
  laid_out.launches[0].shared_bytes = 12;
  const Emulation run(laid_out, Observer::Accesses);
  std::vector<std::tuple<std::string, std::int64_t, unsigned, unsigned>> seen;
  seen.reserve(run.accesses.size());
  for (const auto& [region, kind, line, lanes, lowest] : run.accesses) {
    seen.emplace_back(region.name, region.bytes, region.start, lowest);
  }
  EXPECT_THAT(seen, ElementsAre(std::tuple("flags", 5, 0, 0), std::tuple("sums", 24, 8, 8),
                                std::tuple("rest", 12, 32, 8)));
}

TEST_P(BothBuilds, StartsEachBlockWithZeros) {
  Plan blocks = plan(R"(__global__ void k(int* out) {
    __shared__ volatile int tile[2];
    volatile int own[9];
    out[blockIdx.x] = tile[1] + own[out[9]];
    tile[1] = own[out[9]] = 5;
  })",
                     {1}, 10);
  blocks.launches[0].grid = {3};
  EXPECT_THAT(Emulation(blocks).out<int>(), testing::Each(0));
}

TEST_P(BothBuilds, GivesLibraryCallsTheLineThatMakesThem) {
  const Emulation run(plan(R"(__global__ void k(int* out) {
    atomicAdd(out, 1);
    atomicAdd(out + 1, 2);
  })",
                           {3}),
                      Observer::Accesses);
  EXPECT_THAT(lines_and_lanes(run), ElementsAre(Pair(2, 7), Pair(3, 7)));
  EXPECT_EQ(run.accesses.at(0).kind, AccessKind::Atomic);
}

TEST_P(BothBuilds, ReleasesThreadsAtDifferentBarriersAndForgetsThoseThatLeft) {
  const Emulation run(plan(R"(__global__ void k(volatile int* out) {
    int t = threadIdx.x;
    if (t >= 36) return;
    if (t < 32) { out[t] = 1; __syncthreads(); out[t] = 2; }
    else { __syncthreads(); }
  })",
                           {70}),
                      Observer::Syncs);
  EXPECT_TRUE(run.completed);
  EXPECT_EQ(run.releases, 1);
  ASSERT_EQ(run.arrivals.size(), 2U);
  EXPECT_EQ(run.arrivals[0].instruction->place.line, 4);
  EXPECT_EQ(run.arrivals[1].instruction->place.line, 5);
  EXPECT_EQ(run.arrivals[1].lanes, 0xfU);
}

TEST_P(BothBuilds, GoesOnWhenAMaskNamesLanesThatNeverCome) {
  const Emulation run(plan(R"(__global__ void k(int* out) {
    if (threadIdx.x < 8) out[threadIdx.x] = __shfl_down_sync(~0u, 7, 2);
    __syncthreads();
  })",
                           {32}),
                      Observer::Syncs);
  EXPECT_TRUE(run.completed);
  ASSERT_EQ(run.syncs.size(), 1U);
  const WarpSync& sync = run.syncs[0];
  EXPECT_EQ(std::tuple(sync.instruction->place.line, sync.lanes, sync.named, sync.alive,
                       sync.reading_absent),
            std::tuple(2, 0xffU, ~0U, ~0U, 0xc0U));
}

TEST(Emulator, StepsLineByLineThroughAnIfAndElse) {
  const Emulation run(plan_for(compiled(R"(__global__ void k(int* out) {
    if (threadIdx.x % 2)
      out[0] = 1;
    else
      out[1] = 2;
    out[2] = 3;
  })",
                                        true),
                               {}, {4}, 12),
                      Observer::Lines | Observer::Branches);
  std::map<int, LaneMask> lanes_by_line;
  for (const Stretch& stretch : run.stretches) {
    EXPECT_EQ(instructions_on_first_line(stretch.instructions), stretch.instructions.size());
    lanes_by_line[stretch.instructions[0].place.line] = stretch.lanes;
  }
  EXPECT_THAT(lanes_by_line, testing::IsSupersetOf({Pair(3, 0xa), Pair(5, 0x5), Pair(6, 0xf)}));
  ASSERT_EQ(run.branches.size(), 1U);
  EXPECT_THAT(run.branches[0].jumping, testing::AnyOf(0x5U, 0xaU));
  EXPECT_THAT(run.out<int>(), ElementsAre(1, 2, 3));
}

class Tally : public Observer {
 public:
  explicit Tally(unsigned events) : events_(events) {}
  unsigned wants() const override { return events_; }
  void on_access(const Access& /*access*/) override { ++accesses; }
  void on_stretch(const Stretch& stretch) override {
    instructions += std::ssize(stretch.instructions);
  }
  void on_block_end() override { ++blocks; }

  int accesses = 0;
  std::int64_t instructions = 0;
  int blocks = 0;

 private:
  unsigned events_;
};

TEST(Emulator, AListTellsEachObserverWhatItWants) {
  const Plan plan = plan_for(assembled(R"(.local .align 4 .b8 own[4];
    st.local.u32 [own], 1; ld.local.u32 %r1, [own]; st.global.u32 [%out], %r1; ret;)"),
                             {}, {40}, 4);
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  Tally shared(Observer::Accesses);
  Tally own(Observer::PrivateAccesses | Observer::Stretches);
  ObserverList both({&shared, &own});
  EXPECT_EQ(BlockRunner(launch).run({0, 0, 0}, both).instructions, 10);
  EXPECT_EQ(std::tuple(shared.accesses, shared.instructions, shared.blocks), std::tuple(2, 0, 1));
  EXPECT_EQ(std::tuple(own.accesses, own.instructions, own.blocks), std::tuple(4, 10, 1));
}

TEST_P(BothBuilds, Prints) {
  const Emulation run(plan(R"(__global__ void k(int* out) {
    printf("%d|%5.2f|%-3s|%c|%llx|%*u|%e|%%\n", -1 - int(threadIdx.x), 2.5f, "ab", 'z', 1ull << 40, 3, 7u, 1e10);
  })",
                           {2}));
  EXPECT_EQ(run.printed,
            "-1| 2.50|ab |z|10000000000|  7|1.000000e+10|%\n"
            "-2| 2.50|ab |z|10000000000|  7|1.000000e+10|%\n");
}

TEST_P(BothBuilds, PrintsSafelyWhateverTheFormat) {
  const Emulation run(
      plan(R"(__device__ const char* formats[] = {"%s %n %s %d %", "%999999999999d"};
    __global__ void k(int* out) { printf(threadIdx.x < 2 ? formats[threadIdx.x] : (char*)8, 12345); })",
           {3}));
  EXPECT_THAT(run.printed, testing::StartsWith(" %n (null) 0 % "));
  EXPECT_THAT(run.printed, testing::EndsWith(" 12345"));
  EXPECT_EQ(run.printed.size(), 14 + max_printf_bytes);
}

}  // namespace
}  // namespace wg
