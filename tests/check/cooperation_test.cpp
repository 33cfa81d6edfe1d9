// The heap, and threads and blocks that wait for each other. The results are worked out by hand.
#include <numeric>

#include "check/programs.hpp"
#include "model/cards.hpp"
#include "observers/estimator.hpp"
#include "observers/steps/recording.hpp"

namespace wg {
namespace {

class ProgramBuilds : public testing::TestWithParam<bool> {};

INSTANTIATE_TEST_SUITE_P(Both, ProgramBuilds, testing::Bool());

constexpr const char* heap_kernels = R"(
struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  __device__ Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  int length;
  __device__ Strip(int length) : length(length) {}
  __device__ int area() const override { return length; }
};
__global__ void make(Shape** shapes) {
  const int i = threadIdx.x;
  shapes[i] = i % 2 ? static_cast<Shape*>(new Square(i)) : new Strip(i);
}
__global__ void measure(Shape** shapes, int* out) { out[threadIdx.x] = shapes[threadIdx.x]->area(); }
__global__ void destroy(Shape** shapes) { delete shapes[threadIdx.x]; }
__global__ void take(void** out) { out[threadIdx.x] = malloc(1000); }
__global__ void churn(int* out) {
  for (int turn = 0; turn < 1000; ++turn) {
    volatile int* own = static_cast<int*>(malloc(4));
    *own = turn;
    out[threadIdx.x] += *own;
    free(const_cast<int*>(own));
  }
}
)";

TEST_P(ProgramBuilds, KeepsObjectsOnTheHeapFromLaunchToLaunch) {
  ProgramRig rig(heap_kernels, GetParam());
  const std::uint64_t shapes = rig.unwritten("shapes", 4, 8).address;
  const Allocation& out = rig.unwritten("out", 4);
  EXPECT_THAT(faults_in(rig.check("make", 1, 4, shapes)), testing::IsEmpty());
  EXPECT_THAT(faults_in(rig.check("measure", 1, 4, shapes, out.address)), testing::IsEmpty());
  EXPECT_THAT(values_in<int>(out), testing::ElementsAre(0, 1, 2, 9));
  EXPECT_THAT(faults_in(rig.check("destroy", 1, 4, shapes)), testing::IsEmpty());
  EXPECT_THAT(faults_in(rig.check("measure", 1, 4, shapes, out.address)),
              testing::ElementsAre(testing::StartsWith("freed")));
}

TEST_P(ProgramBuilds, GivesNullWhenTheHeapIsFullAndTakesBackWhatIsFreed) {
  ProgramRig rig(heap_kernels, GetParam());
  rig.memory.set_heap_bytes(4096);
  const Allocation& sums = rig.holding("sums", std::vector<int>(64));
  EXPECT_THAT(faults_in(rig.check("churn", 1, 64, sums.address)), testing::IsEmpty());
  EXPECT_THAT(values_in<int>(sums), testing::Each(499'500));
  const Allocation& pointers = rig.unwritten("pointers", 10, 8);
  rig.check("take", 1, 10, pointers.address);
  EXPECT_EQ(std::ranges::count(values_in<std::uint64_t>(pointers), 0), 6);
}

constexpr const char* grid_kernel = R"(#include <cooperative_groups.h>
__global__ void rotate(int* data, int turns) {
  const auto grid = cooperative_groups::this_grid();
  data[grid.thread_rank()] = grid.thread_rank();
  for (int turn = 0; turn < turns; ++turn) {
    grid.sync();
    const int other = data[(grid.thread_rank() + 100) % grid.size()];
    grid.sync();
    data[grid.thread_rank()] = other;
  }
}
__global__ void rank(int* data) { atomicAdd(data, cooperative_groups::this_grid().thread_rank()); })";

TEST_P(ProgramBuilds, SynchronisesTheGrid) {
  ProgramRig rig(grid_kernel, GetParam());
  for (const int blocks : {1, 2, 300}) {
    const Allocation& data = rig.unwritten("data", blocks * 64);
    EXPECT_THAT(faults_in(rig.check("rotate", blocks, 64, data.address, 3)), testing::IsEmpty());
    std::vector<int> expected(blocks * 64);
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::rotate(expected, expected.begin() + 300 % std::ssize(expected));
    EXPECT_EQ(values_in<int>(data), expected);
  }
  EXPECT_TRUE(PreparedLaunch(rig.plan("rotate", 1, 1, 0L, 0), 0, rig.memory).syncs_grid());
  EXPECT_FALSE(PreparedLaunch(rig.plan("rank", 1, 1, 0L), 0, rig.memory).syncs_grid());
}

TEST(GridSync, IsEstimatedAndStepped) {
  ProgramRig rig(grid_kernel);
  Plan plan = rig.plan("rotate", 4, 64, 0L, 1);
  plan.buffers = {{.name = "data",
                   .element = {"int", Scalar::I32},
                   .columns = 256,
                   .type_bytes = 4,
                   .is_written = true}};
  plan.launches[0].arguments[0] = {.buffer = 0};
  EXPECT_GT(estimate_time(plan, find_card("h100")).value().time_ms, 0);

  const steps::Recording recording = steps::record_block(plan, {0, 0, 0}, {}, {}).value();
  const auto load = std::ranges::find(recording.touches, AccessKind::Load, &steps::Touch::kind);
  ASSERT_NE(load, recording.touches.end());
  EXPECT_THAT(recording.values_of(*load, 5), testing::ElementsAre(105));
}

TEST_P(ProgramBuilds, PassesValuesThroughNamedBarriers) {
  ProgramRig rig(R"(__global__ void k(int* out) {
    __shared__ int box[32];
    const int lane = threadIdx.x % 32;
    int sum = 0;
    for (int turn = 1; turn <= 4; ++turn) {
      if (threadIdx.x >= 32) {
        box[lane] = turn * lane;
        asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
      } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        sum += box[31 - lane];
        asm volatile("bar.arrive 2, 64;" ::: "memory");
      }
    }
    int ayes;
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 5; bar.red.popc.u32 %0, %2, 32, p; }"
                 : "=r"(ayes) : "r"(threadIdx.x), "r"(3 + threadIdx.x / 32));
    if (lane == 0) out[threadIdx.x / 32] = 1000 * ayes + sum;
  })",
                 GetParam());
  const Allocation& out = rig.unwritten("out", 2);
  EXPECT_THAT(faults_in(rig.check("k", 1, 64, out.address)), testing::IsEmpty());
  EXPECT_THAT(values_in<int>(out), testing::ElementsAre(5310, 0));
}

TEST_P(ProgramBuilds, PassesValuesThroughACudaBarrier) {
  ProgramRig rig(R"(#include <cuda/barrier>
  __global__ void k(int* out, const int* in, int waits) {
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int part[96];
    const int t = threadIdx.x;
    if (t == 0) init(&barrier, blockDim.x);
    __syncthreads();
#ifdef __CUDACC_DEBUG__  // which keeps the header's unused code for bulk copies
    part[t] = in[t];
#else
    cuda::memcpy_async(&part[t], &in[t], cuda::aligned_size_t<4>(4), barrier);
#endif
    for (int turn = 0; turn < 3; ++turn) {
      barrier.arrive_and_wait();
      const int other = part[(t + 40) % 96];
      auto token = barrier.arrive();
      if (!waits) part[t] = -1;
      barrier.wait(std::move(token));
      part[t] = other;
    }
    out[t] = part[t];
  })",
                 GetParam());
  std::vector<int> values(96);
  std::iota(values.begin(), values.end(), 0);
  const std::uint64_t in = rig.holding("in", values).address;
  const Allocation& out = rig.unwritten("out", 96);
  EXPECT_THAT(faults_in(rig.check("k", 1, 96, out.address, in, 1)), testing::IsEmpty());
  std::ranges::rotate(values, values.begin() + 120 % 96);
  EXPECT_EQ(values_in<int>(out), values);
  EXPECT_THAT(faults_in(rig.check("k", 1, 96, out.address, in, 0)),
              testing::Contains(testing::StartsWith("race")));
}

TEST(ProgramLaunch, EstimatesBlocksThatWaitForThoseBefore) {
  ProgramRig rig(R"(__global__ void chain(volatile int* sums) {
    if (threadIdx.x != 0) return;
    int before = 0;
    while (blockIdx.x > 0 && (before = sums[blockIdx.x - 1]) == 0) {}
    __threadfence();
    sums[blockIdx.x] = before + 2;
  })");
  const Allocation& sums = rig.holding("sums", std::vector<int>(5000));
  const Plan plan = rig.plan("chain", 5000, 32, sums.address);
  EXPECT_THAT(estimate_time(plan, rig.memory, find_card("h100")).value().caveats,
              testing::IsEmpty());

  std::array<Observer, 3> idle;
  EXPECT_TRUE(run_launch(PreparedLaunch(plan, 0, rig.memory),
                         std::array<Observer*, 3>{idle.data(), &idle[1], &idle[2]}));
  EXPECT_EQ(values_in<int>(sums).back(), 10'000);
}

TEST(ProgramLaunch, EndsALongWaitOnTheClockSoon) {
  ProgramRig rig(R"(__global__ void wait(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {}
  })");
  const Plan plan = rig.plan("wait", 1, 1, 2'000'000'000LL);
  Observer idle;
  const BlockRunResult result =
      BlockRunner(PreparedLaunch(plan, 0, rig.memory)).run({0, 0, 0}, idle);
  EXPECT_TRUE(result.completed);
  EXPECT_LT(result.instructions, 1'000'000);
}

TEST(ProgramLaunch, HoldsRecursionToTheLimitOfTheStack) {
  ProgramRig rig(R"(
    __device__ __noinline__ int depth(volatile int* in, int n) { return n ? depth(in, n - 1) ^ *in : 0; }
    __global__ void k(int* out, int n) { out[1] = depth(out, n); })");
  const std::uint64_t out = rig.holding("out", std::vector<int>(2)).address;
  EXPECT_THAT(faults_in(rig.check("k", 1, 1, out, 20)), testing::IsEmpty());
  EXPECT_THAT(faults_in(rig.check("k", 1, 1, out, 600)),
              testing::ElementsAre(testing::StartsWith("stack")));
  rig.memory.set_stack_bytes(32 << 10);
  EXPECT_THAT(faults_in(rig.check("k", 1, 1, out, 600)), testing::IsEmpty());
}

}  // namespace
}  // namespace wg
