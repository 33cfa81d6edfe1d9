// Sound kernels, against values worked out here.
#include <cmath>

#include "emulator/rig.hpp"

namespace wg {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST_P(EveryEngine, NumbersThreadsAndBlocksInThreeDimensions) {
  const ProgramPtr numbering = program(R"(__global__ void k(int* out) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int i = block * blockDim.x * blockDim.y * blockDim.z + thread;
    out[i] += i + 1;
  })");
  constexpr int count = 2 * 3 * 2 * 5 * 3 * 7;
  const Plan plan = plan_for(numbering, {2, 3, 2}, {5, 3, 7}, count * sizeof(int));
  EXPECT_EQ(elements_in<int>(result(plan)), table_of(count, [](int i) { return i + 1; }));
}

TEST(Threads, SeeAVolatileVectorWhole) {
  const Plan plan = plan_for(compiled(R"(__global__ void k(long long* out) {
    for (long long turn = 0; turn < 20000; ++turn) {
      long long mine = turn * 2 + blockIdx.x, flag, value;
      asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %1};" :: "l"(out), "l"(mine) : "memory");
      asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(flag), "=l"(value) : "l"(out) : "memory");
      if (flag != value) out[2] = 1;
    }
  })",
                                      false),
                             {2}, {32}, 3 * sizeof(std::int64_t));
  DeviceMemory memory(plan);
  Observer one;
  Observer other;
  ASSERT_TRUE(run_launch(PreparedLaunch(plan, 0, memory), std::array{&one, &other}));
  EXPECT_EQ(elements_in<std::int64_t>(memory.buffer(plan.result))[2], 0);
}

TEST_P(EveryEngine, PartsLanesInLoopsAndSwitches) {
  const auto out = run<int>(R"(__global__ void k(int* out) {
    int t = threadIdx.x, sum = 0;
    if (t % 11 == 3) return;
    for (int i = 0; i < t; ++i) {
      if (i == 20 + t % 3) break;
      switch ((i + t) % 4) { case 0: continue; case 1: sum += i; break; case 2: sum ^= t; default: sum *= 2; }
    }
    out[t] = sum;
  })",
                            {45}, 45);
  EXPECT_EQ(out, table_of(45, [](int t) {
              int sum = 0;
              for (int i = 0; t % 11 != 3 && i < std::min(t, 20 + t % 3); ++i) {
                const int choice = (i + t) % 4;
                sum = choice == 0 ? sum : choice == 1 ? sum + i : 2 * (choice == 2 ? sum ^ t : sum);
              }
              return sum;
            }));
}

TEST_P(EveryEngine, ReachesEverySpaceThroughOnePointer) {
  Plan plan = plan_for(program(R"(
    struct Pair { int values[2]; };
    __device__ int table[3] = {10, -20, 30};
    __device__ int* middle = table + 1;
    __constant__ int fixed[2] = {40, 50};
    __device__ __noinline__ int get(const int* from) { return *from; }
    __global__ void k(int* out, const __grid_constant__ Pair pair) {
      __shared__ int tile[8];
      extern __shared__ int more[];
      int t = threadIdx.x, own[2] = {70 + t, 80 + t};
      tile[t] = 100 + t;
      more[t] = 200 + t;
      __syncthreads();
      const int* from[] = {middle, fixed + 1, own + t % 2, tile + 3, more + 4, pair.values + 1};
      out[t] = get(from[t]);
      out[6 + t] = __isShared(from[t]) + 2 * __isLocal(from[t]);
    })"),
                       {}, {6}, 12 * sizeof(int));
  plan.launches[0].shared_bytes = 8 * sizeof(int);
  plan.launches[0].arguments.push_back(
      {.value = elements_in<std::byte>(bytes_of_all(std::vector{5, 6}))});
  EXPECT_THAT(elements_in<int>(result(plan)),
              ElementsAre(-20, 50, 72, 103, 204, 6, 0, 0, 2, 1, 1, 0));
}

TEST_P(EveryEngine, CallsRecursivelyAndThroughPointers) {
  const auto out = run<int>(R"(
    struct Mixed { char c; short s; double d; int a[3]; };
    __device__ __noinline__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    __device__ __noinline__ void count(int n, int* total) {
      int below[1] = {0};
      if (n > 0) count(n - 1, below);
      *total = below[0] + n;
    }
    __device__ __noinline__ int triangle(int n) { int total; count(n, &total); return total; }
    __device__ __noinline__ Mixed bump(Mixed m, int i) { m.a[i] += m.c + m.s; m.d *= 2; return m; }
    __device__ int (*choices[])(int) = {fib, triangle};
    __global__ void k(int* out) {
      int t = threadIdx.x;
      Mixed m = bump({-3, -400, 0.5 * t, {1, 2, 3}}, t % 3);
      out[t] = 1000 * choices[t % 2](t % 7) + m.a[1] + int(m.d);
    })",
                            {37}, 37);
  EXPECT_EQ(out, table_of(37, [](int t) {
              const int n = t % 7;
              const int called = t % 2 == 0 ? std::array{0, 1, 1, 2, 3, 5, 8}[n] : n * (n + 1) / 2;
              return 1000 * called + (t % 3 == 1 ? -401 : 2) + t;
            }));
}

TEST_P(EveryEngine, ReducesAtBarriers) {
  const auto out = run<int>(R"(__global__ void k(int* out) {
    int t = threadIdx.x;
    int count = __syncthreads_count(t % 3 == 0);
    int all = !!__syncthreads_and(t < 70) + 2 * !!__syncthreads_and(t < 69);
    int any = !!__syncthreads_or(t == 69) + 2 * !!__syncthreads_or(t == 70);
    out[t] = 100 * count + 10 * all + any;
  })",
                            {70}, 70);
  EXPECT_THAT(out, Each(2411));
}

TEST_P(EveryEngine, ShufflesBetweenBranches) {
  const auto out = run<int>(R"(__global__ void k(int* out) {
    int t = threadIdx.x;
    if (t % 2) {
      out[t] = 1;
      out[32 + t] = __shfl_xor_sync(~0u, 100 + t, 1);
    } else {
      out[32 + t] = -__shfl_xor_sync(~0u, 200 + t, 1);
      out[t] = 2;
    }
  })",
                            {32}, 64);
  EXPECT_EQ(out, table_of(64, [](int i) {
              return i < 32 ? 2 - i % 2 : i % 2 != 0 ? 200 + i - 33 : -(100 + i - 31);
            }));
}

TEST_P(EveryEngine, LetsTheHolderOfALockAndTheSetterOfAFlagRun) {
  const auto out = run<int>(R"(__global__ void k(int* out) {
    __shared__ volatile int flag;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 99) flag = 1;
    while (flag == 0) {}
    while (atomicCAS(out, 0, 1) != 0) {}
    __threadfence();
    *(volatile int*)(out + 1) = *(volatile int*)(out + 1) + 1;
    __threadfence();
    atomicExch(out, 0);
  })",
                            {100}, 2);
  EXPECT_THAT(out, ElementsAre(0, 100));
}

TEST_P(EveryEngine, EndsATimedWait) {
  const auto out = run<int>(R"(__global__ void k(int* out) {
    const long long start = clock64();
    while (clock64() - start < 20'000'000) __nanosleep(100);
    out[threadIdx.x] = 1;
  })",
                            {33}, 33);
  EXPECT_THAT(out, Each(1));
}

TEST_P(EveryEngine, RunsCooperativeGroupsAndAsynchronousCopies) {
  const auto out = run<int>(R"(
    #include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    #include <cooperative_groups/scan.h>
    #include <cuda_pipeline.h>
    namespace cg = cooperative_groups;
    __device__ int last_of(cg::thread_group group, int* tile) { group.sync(); return tile[group.size() - 1]; }
    __global__ void k(int* out, const int* in) {
      __shared__ __align__(16) int tile[128], padded[4];
      cg::thread_block block = cg::this_thread_block();
      int t = block.thread_rank();
      __pipeline_memcpy_async(tile + t, in + t, 4);
      if (t == 0) __pipeline_memcpy_async(padded, in + 4, 16, 8);
      __pipeline_commit();
      __pipeline_wait_prior(0);
      out[t] = last_of(block, tile) + padded[t % 4];
      out[128 + t] = cg::reduce(cg::tiled_partition<8>(block), tile[t], cg::plus<int>());
      out[256 + t] = cg::inclusive_scan(cg::tiled_partition<32>(block), 2);
      out[384 + t] = cg::reduce(cg::tiled_partition<64>(block), tile[t], cg::greater<int>());
    })",
                            {128}, 512, table_of(128, [](int i) { return i; }));
  EXPECT_EQ(out, table_of(512, [](int i) {
              const int t = i % 128;
              return std::array{127 + (t % 4 < 2 ? 4 + t % 4 : 0), t / 8 * 64 + 28,
                                2 * (t % 32 + 1), t | 63}[i / 128];
            }));
}

TEST_P(EveryEngine, WorksOutMathsFunctions) {
  const std::vector<float> in{0.001F, 0.3F, 1.0F, 2.5F, 3.1F};
  const auto out = run<float>(R"(
    #include <cuda_fp16.h>
    __global__ void k(float* out, const float* in) {
      float x = in[threadIdx.x];
      float all[] = {sinf(x * 1e6f), expf(x), logf(x), powf(x, 1.7f), atan2f(x, 2), tanhf(x), float(cos(x * 1e12)),
                     float(pow(x, 0.3)), float(rsqrt(double(x))), __sinf(x), __cosf(x), __expf(x), __log2f(x),
                     rsqrtf(x), __fdividef(2, x), fmodf(7, x), 0, hexp(__half(x)), __hdiv(1, __half(x))};
      asm("tanh.approx.f32 %0, %1;" : "=f"(all[16]) : "f"(x));
      for (int i = 0; i < 19; ++i) out[threadIdx.x * 19 + i] = all[i];
    })",
                              {5}, in.size() * 19, in);
  for (std::size_t t = 0; t < in.size(); ++t) {
    const double x = in[t];
    const std::array all{std::sin(double{in[t] * 1e6F}),
                         std::exp(x),
                         std::log(x),
                         std::pow(x, double{1.7F}),
                         std::atan2(x, 2),
                         std::tanh(x),
                         std::cos(x * 1e12),
                         std::pow(x, 0.3),
                         1 / std::sqrt(x),
                         std::sin(x),
                         std::cos(x),
                         std::exp(x),
                         std::log2(x),
                         1 / std::sqrt(x),
                         2 / x,
                         std::fmod(7, x),
                         std::tanh(x),
                         std::exp(x),
                         1 / x};
    for (std::size_t i = 0; i < all.size(); ++i) {
      // The last three have a half's precision.
      const double tolerance = (i < 16 ? 1e-6 : 2e-3) * std::max(1.0, std::abs(all[i]));
      EXPECT_NEAR(out[t * all.size() + i], all[i], tolerance) << "function " << i << " of " << x;
    }
  }
}

TEST_P(EveryEngine, FillsVariablesAndKeepsThemBetweenLaunches) {
  Plan plan = plan_for(program(R"(
    __constant__ int weights[4] = {1, 1, 1, 1};
    __device__ int totals[4];
    __global__ void k(int*) { totals[threadIdx.x] += weights[threadIdx.x]; })"),
                       {}, {4}, 4);
  plan.launches.push_back(plan.launches[0]);
  plan.buffers.push_back(buffer_of_bytes("weights", bytes_of_all(std::vector{3, 4, 5, 6})));
  plan.buffers.push_back(buffer_of_bytes("totals", bytes_of_all(std::vector{10, 20, 30})));
  for (Buffer& buffer : std::span(plan.buffers).subspan(1)) buffer.symbol = buffer.name;
  plan.buffers[2].is_written = true;
  plan.result = 2;
  EXPECT_THAT(elements_in<int>(result(plan)), ElementsAre(16, 28, 40));
}

TEST(Emulator, JumpsByIndex) {
  const Emulation run(plan_for(assembled(R"(
    mov.u32 %r1, %tid.x; mad.wide.u32 %rd1, %r1, 4, %out; rem.u32 %r2, %r1, 3;
    list: .branchtargets two, one, two;
    brx.idx %r2, list;
    one: st.u32 [%rd1], 1; ret;
    two: st.u32 [%rd1], 2;)"),
                               {}, {4}, 16));
  EXPECT_THAT(run.out<int>(), ElementsAre(2, 1, 2, 2));
}

TEST(Emulator, AtomicsHoldBetweenHostThreads) {
  const Plan plan = plan_for(compiled(R"(__global__ void k(int* out) {
    atomicAdd(out, 1);
    atomicAdd((float*)out + 1, 0.5f);
  })"),
                             {3001}, {33}, 8);
  DeviceMemory memory(plan);
  std::array<Observer, 3> observers;
  const std::array<Observer*, 3> all{observers.data(), &observers[1], &observers[2]};
  double share = 0;
  EXPECT_TRUE(run_launch(PreparedLaunch(plan, 0, memory), all,
                         {.progress = [&](double now) { share = now; }}));
  EXPECT_EQ(share, 1);
  EXPECT_EQ(elements_in<int>(memory.buffer(0))[0], 3001 * 33);
  EXPECT_EQ(elements_in<float>(memory.buffer(0))[1], 3001 * 33 / 2.0F);
}

TEST_P(EveryEngine, GivesEachAllocaItsOwnBytes) {
  const auto out = run<int>(R"(
    __device__ __noinline__ int sum_of_two(int count) {
      int *first, *second;
      asm volatile("alloca.u64 %0, %1, 8; cvta.local.u64 %0, %0;" : "=l"(first) : "l"(4ull * count));
      asm volatile("alloca.u64 %0, %1, 8; cvta.local.u64 %0, %0;" : "=l"(second) : "l"(4ull * count));
      for (int i = 0; i < count; ++i) first[i] = i, second[i] = 100 * i;
      return first[count - 1] + second[count / 2];
    }
    __global__ void k(int* out) {
      for (int turn = 0; turn < 200; ++turn) out[threadIdx.x] += sum_of_two(threadIdx.x + 1);
    })",
                            {8}, 8);
  EXPECT_EQ(out, table_of(8, [](int i) { return 200 * (i + 100 * ((i + 1) / 2)); }));
}

// The values are an H100's.
TEST(Emulator, MakesTheNansThatACardMakes) {
  const std::vector<unsigned> in{0, 0, 0xffc00123};
  const Emulation run(plan_for(compiled(R"(
    __global__ void k(unsigned* out, const float* in) {
      const float zero = in[0], huge = 1.0f / in[1], nan = in[2];
      const float made[] = {zero / zero, huge - huge, sqrtf(zero - 1), nan * 2, fminf(nan, nan)};
      for (int k = 0; k < 5; ++k) out[k] = __float_as_uint(made[k]);
    })"),
                               {}, {1}, 5 * sizeof(unsigned), bytes_of_all(in)));
  EXPECT_THAT(run.out<unsigned>(),
              ElementsAre(0x7fffffff, 0x7fffffff, 0x7fffffff, 0x7fffffff, 0xffc00123));
}

}  // namespace
}  // namespace wg
