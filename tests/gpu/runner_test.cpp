#include <csignal>
#include <numeric>
#include <thread>

#include "support/environment.hpp"
#include "support/gpu.hpp"

namespace wg::on_gpu {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* runner_kernels = R"(
__constant__ int table[4] = {1, 2, 3, 4};
__device__ int counter = 100;
__device__ int sums[3];

__global__ void add(const int* in, int* out, int amount, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += in[i] * amount;
}
__global__ void look_up(int* out) { out[threadIdx.x] = table[threadIdx.x]; }
__global__ void count() {
  atomicAdd(&counter, 1);
  atomicAdd(&sums[threadIdx.x % 3], 1);
}
__global__ void report(int* out) { out[0] = counter; out[1] = sums[0]; }
__global__ void places(int* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] = 10000 * z + 100 * y + x;
}
__global__ void through_shared(int* out, int last) {
  __shared__ volatile int fixed[100];
  extern __shared__ volatile int sized[];
  fixed[threadIdx.x % 100] = 5;
  if (threadIdx.x == 0) sized[last] = 7;
  __syncthreads();
  if (threadIdx.x == 0) out[0] = sized[last] + fixed[last % 32];
}
__global__ void greet() { printf("hello from %d\n", blockIdx.x); }
__global__ void traps() { __trap(); }
__global__ void asserts(int n) { assert(n > 5); }
__global__ void delay(long long cycles) {
  long long start = clock64();
  while (clock64() - start < cycles) {}
}
)";

ProgramPtr runner_program() {
  return compile({.files = {{"runner.cu", runner_kernels}}});
}

TEST(RunnerKernels, Compile) {
  EXPECT_EQ(runner_program()->kernels.size(), 10);
}

enum class Where { Local, Child, ChildWithNoIpc };

class Runners : public testing::TestWithParam<Where> {
 protected:
  void SetUp() override {
    GPU_OR_SKIP(gpu);
    device = std::move(gpu.device);
    if (GetParam() == Where::ChildWithNoIpc) set_variable(no_ipc_variable, "1");
    runner = GetParam() == Where::Local ? device->local_runner() : device->child_runner();
    set_variable(no_ipc_variable, nullptr);
    program = runner_program();
  }

  /// Its result is the first buffer.
  Plan plan_of(std::vector<Buffer> buffers, std::vector<Launch> launches) const {
    return {{program}, std::move(buffers), std::move(launches)};
  }

  /// Gives 11, 22 and 33.
  Plan small_plan() const {
    return plan_of({written(ints({1, 2, 3})), ints({1, 2, 3})},
                   {{0, "add", {1}, {32}, 0, {{1}, {0}, number(10), number(3)}}});
  }

  std::vector<int> result_of(const Plan& plan, const RunOptions& options = {}) {
    runner->run(plan, options);
    return download(*device, runner->result(), plan.result_buffer().count());
  }

  static Buffer as_variable(Buffer buffer, const std::string& symbol) {
    buffer.symbol = symbol;
    return buffer;
  }

  std::unique_ptr<Device> device;
  std::unique_ptr<Runner> runner;
  ProgramPtr program;
};

TEST_P(Runners, StartEachRunFromTheContents) {
  constexpr int count = 700'001;
  std::vector<int> ramp(count);
  std::iota(ramp.begin(), ramp.end(), 0);
  // middle = 1 + amount * i, and then the result = 2 + 3 * middle.
  Plan plan = plan_of(
      {written(ints(std::vector(count, 2))), written(ints(std::vector(count, 1))), ints(ramp)}, {});
  for (const int amount : {5, 5, -7}) {
    const int threads = 100 + amount;
    const Dim3 grid{divide_up(count, threads)};
    plan.launches = {{0, "add", grid, {threads}, 0, {{2}, {1}, number(amount), number(count)}},
                     {0, "add", grid, {threads}, 0, {{1}, {0}, number(3), number(count)}}};
    const std::vector<int> result = result_of(plan, {.cache = Cache::Flushed});
    for (int i = 0; i < count; ++i) ASSERT_EQ(result[i], 5 + 3 * amount * i);
  }

  const GpuAllocation elsewhere = device->allocate(12);
  std::jthread([&] { runner->run(small_plan(), {.result_to = elsewhere.get()}); }).join();
  EXPECT_THAT(download(*device, elsewhere.get(), 3), ElementsAre(11, 22, 33));
  runner->release();
  Plan unwritten = small_plan();
  unwritten.buffers[0] = unwritten_ints(4);
  EXPECT_EQ(result_of(unwritten, {.fill = 1}).back(), 0x01010101);
  if (GetParam() == Where::Local) return;
  EXPECT_THAT(result_of(unwritten), ElementsAre(10, 20, 30, 0));
}

TEST_P(Runners, FillVariablesAndSetThemBack) {
  const auto looked_up = [&](const std::vector<int>& table) {
    Plan plan = plan_of({unwritten_ints(4)}, {{0, "look_up", {1}, {4}, 0, {{0}}}});
    if (!table.empty()) plan.buffers.push_back(as_variable(ints(table), "table"));
    return result_of(plan);
  };
  EXPECT_THAT(looked_up({9, 8, 7}), ElementsAre(9, 8, 7, 4));
  EXPECT_THAT(looked_up({6}), ElementsAre(6, 2, 3, 4));
  EXPECT_THAT(looked_up({}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT([&] { looked_up({1, 2, 3, 4, 5}); }, fails_with("table has room for 16 bytes"));

  const Launch count{0, "count", {2}, {10}};
  const Plan counting = plan_of({unwritten_ints(2)}, {count, {0, "report", {}, {}, 0, {{0}}}});
  const Plan summing = plan_of({as_variable(written(ints({10, 20, 30})), "sums")}, {count});
  for (int run = 0; run < 2; ++run) EXPECT_THAT(result_of(summing), ElementsAre(18, 26, 36));
  for (int run = 0; run < 2; ++run) EXPECT_THAT(result_of(counting), ElementsAre(120, 8));
  runner->stamp(counting, 1);
  EXPECT_THAT(download(*device, runner->result(), 2), ElementsAre(120, 8));
}

TEST_P(Runners, LaunchAndStampInThreeDimensions) {
  const Plan plan =
      plan_of({unwritten_ints(15 * 6 * 28)}, {{0, "places", {5, 3, 7}, {3, 2, 4}, 0, {{0}}}});
  const std::vector<int> result = result_of(plan);
  for (int i = 0; i < std::ssize(result); ++i) {
    ASSERT_EQ(result[i], 10000 * (i / 90) + 100 * (i / 15 % 6) + i % 15);
  }
  const std::vector<BlockStamp> stamps = runner->stamp(plan, 0);
  ASSERT_EQ(stamps.size(), 105);
  for (const BlockStamp& stamp : stamps) {
    EXPECT_GT(stamp.start_ns, 0);
    EXPECT_GE(stamp.end_ns, stamp.start_ns);
    EXPECT_LT(stamp.end_ns - stamp.start_ns, 1e9);
  }
  EXPECT_FALSE(std::ranges::all_of(stamps, [&](auto& stamp) { return stamp.sm == stamps[0].sm; }));
}

TEST_P(Runners, KnowAKernelsNeedsAndRefuseWhatCannotRun) {
  constexpr int shared_bytes = 60 << 10;  // past what a kernel has without asking
  Plan plan = plan_of(
      {unwritten_ints(1)},
      {{0, "through_shared", {1}, {32}, shared_bytes, {{0}, number(shared_bytes / 4 - 1)}}});
  const KernelFacts facts = runner->kernel_facts(plan).at(0);
  const Card& card = device->card();
  EXPECT_EQ(facts.resources.static_shared_bytes, 400);
  EXPECT_GT(facts.resources.registers, 0);
  EXPECT_EQ(facts.resident_blocks,
            card.shared_bytes_an_sm / (shared_bytes + 512 + card.reserved_shared_bytes));
  EXPECT_THAT(result_of(plan), ElementsAre(12));
  const std::optional<int> process = runner->process_id();

  plan.launches[0].block = {1025};
  EXPECT_THAT([&] { runner->run(plan); }, fails_with("1025 threads"));
  plan.launches[0].shared_bytes = 1 << 20;
  EXPECT_THAT([&] { runner->run(plan); }, fails_with("1,048,576 bytes of dynamic shared memory"));
  plan = small_plan();
  plan.buffers.push_back(unwritten_ints(std::int64_t{1} << 42));
  EXPECT_THAT([&] { runner->run(plan); }, runs_out_of_memory());
  EXPECT_THAT(result_of(small_plan()), ElementsAre(11, 22, 33));
  EXPECT_EQ(runner->process_id(), process);
}

INSTANTIATE_TEST_SUITE_P(Gpu, Runners,
                         testing::Values(Where::Local, Where::Child, Where::ChildWithNoIpc));

class ChildRunners : public Runners {
 protected:
  Plan alone(const std::string& kernel, std::vector<Argument> arguments = {},
             Dim3 grid = {}) const {
    return plan_of({unwritten_ints(1)}, {{0, kernel, grid, {1}, 0, std::move(arguments)}});
  }

  void expect_one_error(const Plan& plan, const std::string& text, const RunOptions& options = {}) {
    EXPECT_THAT([&] { runner->run(plan, options); }, fails_with(text));
    EXPECT_GT(device->time_wait(0), 0);
    EXPECT_THAT(result_of(small_plan()), ElementsAre(11, 22, 33));
  }
};

TEST_P(ChildRunners, CaptureWhatAKernelPrints) {
  const RunResult flood = runner->run(alone("greet", {}, {50'000}));
  EXPECT_TRUE(flood.printed_too_much);
  EXPECT_THAT(flood.printed, HasSubstr("hello from "));
  EXPECT_EQ(runner->run(alone("greet")).printed, "hello from 0\n");
}

TEST_P(ChildRunners, OutliveEachFailure) {
  expect_one_error(alone("traps"), "__trap()");
  expect_one_error(alone("asserts", {number(1)}), "Assertion `n > 5` failed");
  const long long half_a_second = device->card().clock_mhz * 500'000LL;
  expect_one_error(alone("delay", {number(half_a_second)}), "stopped after 50.0 ms",
                   {.patience_ms = 50});
#ifndef _WIN32
  kill(*runner->process_id(), SIGKILL);
  expect_one_error(small_plan(), "killed by signal 9");
#endif
}

INSTANTIATE_TEST_SUITE_P(Gpu, ChildRunners, testing::Values(Where::Child));

TEST(GpuTimer, MeasuresAKnownWait) {
  GPU_OR_SKIP(gpu);
  EXPECT_GE(gpu.device->time_wait(2), 1.99);
  EXPECT_GT(gpu.device->measure_gflops(), 0);
}

}  // namespace
}  // namespace wg::on_gpu
