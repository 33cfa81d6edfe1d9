// Kernels that go wrong, or that the emulator cannot run. None of these may reach a GPU.
#include "emulator/rig.hpp"

namespace wg {
namespace {

using FaultKind = RunFault::Kind;
using testing::HasSubstr;

TEST_P(BothBuilds, KeepsTheBufferOfABadIndexAndGoesOn) {
  const Emulation run(plan(R"(__global__ void k(volatile int* out) {
    __shared__ volatile int first[4], second[4];
    int t = threadIdx.x;
    out[t - 2] = 1;
    out[t + 2'000'000'000] = 1;
    second[t] = 9;
    out[8 + t] = first[t + 1] + second[t - 1'000'000] + 5;
    *(volatile int*)((char*)out + 2) = 1;
    *(volatile int*)(size_t)out[20] = 1;
  })",
                           {4}));
  EXPECT_TRUE(run.completed);
  using Seen = std::tuple<FaultKind, int, std::string, std::int64_t, int, int>;
  std::vector<Seen> seen;
  seen.reserve(run.faults.size());
  for (const auto& fault : run.faults) {
    seen.emplace_back(fault.kind, fault.place.line, fault.region_name, fault.offset, fault.thread,
                      fault.lanes);
  }
  EXPECT_THAT(seen, testing::UnorderedElementsAre(
                        Seen{FaultKind::OutOfBounds, 4, "out", -8, 0, 2},
                        Seen{FaultKind::OutOfBounds, 5, "out", 8'000'000'000, 0, 4},
                        Seen{FaultKind::OutOfBounds, 7, "first", 16, 3, 1},
                        Seen{FaultKind::OutOfBounds, 7, "second", -4'000'000, 0, 4},
                        Seen{FaultKind::Misaligned, 8, "out", 2, 0, 4},
                        Seen{FaultKind::OutOfBounds, 9, "", 0, 0, 4}));
  const std::vector<int> out = run.out<int>();
  EXPECT_THAT(std::vector(out.begin(), out.begin() + 12),
              testing::ElementsAre(1, 1, 0, 0, 0, 0, 0, 0, 5, 5, 5, 5));
}

TEST_P(BothBuilds, RefusesStoresToConstantMemoryAndThroughForgedPointers) {
  const Emulation run(plan(R"(__constant__ int fixed[2] = {1, 2};
    __device__ int* volatile way_in = fixed;
    __global__ void k(int* out) {
      way_in[1] = 7;
      *(int*)(0x9e3779b97f4a7c14ull * (threadIdx.x + 1)) = 1;
      out[0] = fixed[1];
    })",
                           {32}));
  ASSERT_GE(run.faults.size(), 2U);
  EXPECT_EQ(run.faults[0].region_name, "fixed");
  EXPECT_EQ(run.out<int>()[0], 2);
}

TEST_P(BothBuilds, EndsTheLaunchAtAFailedAssertion) {
  Plan blocks = plan(R"(#include <cassert>
    __global__ void k(int* out) {
      assert(blockIdx.x + threadIdx.x < 35);
      out[blockIdx.x] = 1;
    })",
                     {34});
  blocks.launches[0].grid = {5};
  const Emulation run(blocks);
  EXPECT_FALSE(run.completed);
  ASSERT_EQ(run.faults.size(), 1U);
  const RunFault& fault = run.faults[0];
  EXPECT_EQ(std::tuple(fault.kind, fault.place.line, fault.block.x, fault.thread, fault.text),
            std::tuple(FaultKind::Assert, 3, 2, 33, "blockIdx.x + threadIdx.x < 35"));
  EXPECT_EQ(run.out<int>()[3], 0);
}

TEST_P(BothBuilds, StopsEndlessRecursion) {
  const Emulation run(
      plan(R"(__device__ __noinline__ int down(volatile int* p) { return *p ? 0 : down(p) ^ *p; }
    __global__ void k(int* out) { out[1] = down(out); })",
           {64}));
  ASSERT_EQ(run.faults.size(), 1U);
  EXPECT_EQ(run.faults[0].kind, GetParam() ? FaultKind::Endless : FaultKind::Stack);
  EXPECT_THAT(run.faults[0].text, HasSubstr("calls nest"));
}

TEST(Emulator, EndsABlockAtATrapOrAWildCall) {
  for (const char* body : {"trap;", "call %out, (), any;"}) {
    const Emulation run(plan_for(assembled(body), {}, {3}, 4));
    EXPECT_FALSE(run.completed);
    ASSERT_EQ(run.faults.size(), 1U);
    EXPECT_EQ(run.faults[0].kind, FaultKind::Trap);
  }
}

// The next two reverse bits, which takes many steps in little time with one lane.
TEST(Emulator, BlamesTheOutermostLoopThatNeverEnds) {
  const Emulation run(plan_for(compiled(R"(__global__ void k(volatile long long* out) {
    for (int i = 0; i < 9; i += out[0])
      _Pragma("unroll 1") for (int j = 1; j < 50; ++j) { unsigned long long x = out[1];
        _Pragma("unroll") for (int n = 0; n < 8; ++n) x = __brevll(x) + n;
        out[1] = x; }
  })"),
                               {}, {1}, 16));
  ASSERT_EQ(run.faults.size(), 1U);
  EXPECT_EQ(run.faults[0].kind, FaultKind::Endless);
  EXPECT_EQ(run.faults[0].place.line, 2);
}

TEST(Emulator, LetsALongLoopRunWhileItTouchesNewData) {
  const auto completes = [](int stride_bytes) {
    constexpr std::size_t trips = 8000;
    std::string body = "mov.u32 %r1, 0; again: st.u32 [%out], %r1;";
    for (int i = 0; i < 120; ++i) body += "brev.b32 %r2, %r2;";
    body += "add.u64 %out, %out, " + std::to_string(stride_bytes) + "; add.u32 %r1, %r1, 1;";
    body += "setp.lt.u32 %p1, %r1, " + std::to_string(trips) + "; @%p1 bra again;";
    return Emulation(plan_for(assembled(body), {}, {1}, trips * 32)).completed;
  };
  EXPECT_TRUE(completes(32));
  EXPECT_FALSE(completes(0));
}

TEST(Emulator, StopsWhenAskedAndPassesOnAnObserversException) {
  struct Stopper : Observer {
    unsigned wants() const override { return Branches; }
    void on_branch(const Branch& /*branch*/) override { act(); }
    std::function<void()> act;
  } stopper;
  const Plan plan = plan_for(assembled("again: @!%p1 bra again;"), {9}, {64}, 4);
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  Observer* observer = &stopper;

  std::stop_source stop;
  int trips = 0;
  stopper.act = [&] { trips += stop.request_stop() ? 0 : 1; };
  EXPECT_FALSE(run_launch(launch, {&observer, 1}, {stop.get_token()}));
  EXPECT_LT(trips, 100'000);
  stopper.act = [] { throw std::range_error("full"); };
  EXPECT_THROW(run_launch(launch, {&observer, 1}), std::range_error);
}

std::string refusal(const ProgramPtr& program, const std::string& kernel) {
  Plan plan = plan_for(program, {}, {32}, 256);
  plan.launches[0].kernel = kernel;
  DeviceMemory memory(plan);
  try {
    const PreparedLaunch launch(plan, 0, memory);
  } catch (const Unsupported& error) {
    return std::to_string(error.place.line) + ": " + error.what();
  }
  return "none";
}

TEST_P(BothBuilds, RefusesWhatItLacksByNameAndLine) {
  const ProgramPtr program = compiled(R"(#include <cooperative_groups.h>
    __global__ void texture(int* out) { asm("txq.width.b32 %0, [%1];" : "=r"(*out) : "l"(out)); }
    __global__ void huge(int* out) { volatile int all[200000]; all[*out] = 1; }
    __global__ void rank(int* out) { *out = cooperative_groups::this_grid().thread_rank(); })",
                                      GetParam());
  EXPECT_THAT(refusal(program, "texture"), HasSubstr("2: this use of a texture"));
  EXPECT_THAT(refusal(program, "huge"), HasSubstr("3: more than 512 KiB"));
  EXPECT_EQ(refusal(program, "rank"), "none");
}

TEST(Emulator, RefusesFormsThatItDoesNotKnow) {
  EXPECT_EQ(refusal(assembled("add.odd.s32 %r1, %r2, 1;"), "k"),
            "0: the PTX instruction add.odd.s32");
  EXPECT_THAT(refusal(assembled("mma.sync.aligned.m16n8k8 {%r1}, {%r2};"), "k"),
              HasSubstr("tensor cores"));
  for (const char* body :
       {"add.s32 %r1, %r2;", "ld.param.u64 %rd1, [out+4];", "ld.v4.u32 {%r1}, [%out];",
        "mov.u32 %r1, nowhere;", "mov.u32 5, %r1;"}) {
    EXPECT_THAT(refusal(assembled(body), "k"), HasSubstr("the PTX instruction")) << body;
  }
}

}  // namespace
}  // namespace wg
