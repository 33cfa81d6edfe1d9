// What can be seen with no card: why a device does not open, and the runners' traffic.
#include "driver/mock/driver.hpp"

#include <csignal>

#include "compile/built_in.hpp"
#include "support/gpu.hpp"

namespace wg::on_gpu {
namespace {

using State = CudaSetup::State;
using testing::ElementsAre;
using testing::HasSubstr;

CudaSetup setup_with(const MockDriver& driver) {
  mock_driver() = driver;
  const OpenedDevice opened = open_device();
  mock_driver() = {};
  EXPECT_EQ(opened.device != nullptr, opened.setup.state == State::Ready);
  return opened.setup;
}

TEST(OpenDevice, NamesWhatIsMissing) {
  EXPECT_EQ(setup_with({}).state, State::Ready);
  EXPECT_EQ(setup_with({.start = CUDA_ERROR_STUB_LIBRARY}).state, State::NoDriver);
  EXPECT_THAT(setup_with({.start = CUDA_ERROR_NO_DEVICE}).explanation(), HasSubstr("sees no GPU"));
  EXPECT_THAT(setup_with({.start = CUDA_ERROR_SYSTEM_DRIVER_MISMATCH}).explanation(),
              HasSubstr("(cuInit gave 803). Check nvidia-smi; after a driver update, restart"));
}

TEST(OpenDevice, NeedsADriverOfTheCompilersMajorVersion) {
  const int major = CUDA_VERSION / 1000;
  EXPECT_EQ(setup_with({.version = 1000 * major}).state, State::Ready);
  const CudaSetup old = setup_with({.version = 1000 * major - 920});
  EXPECT_EQ(old.state, State::OldDriver);
  EXPECT_THAT(old.explanation(), HasSubstr("supports CUDA " + std::to_string(major - 1) + ".8"));
}

TEST(OpenDevice, BlamesAnOldCardBeforeItsOldDriver) {
  EXPECT_THAT(setup_with({.version = 11040, .arch = 61}).explanation(),
              HasSubstr("Mock card (sm_61) is too old"));
  EXPECT_EQ(setup_with({.arch = 70}).state, State::OldCard);
  EXPECT_EQ(setup_with({.arch = 75}).state, State::Ready);
}

TEST(OpenDevice, GivesACardNewerThanTheCompilerThePtx) {
  EXPECT_EQ(setup_with({.version = 99000, .arch = 990}).state, State::Ready);
}

class MockRunners : public testing::Test {
 protected:
  static Plan plan_of(const Buffer& result, Dim3 grid = {}) {
    return {{built_in_program("gpu/probes.cu")},
            {result},
            {{.kernel = "multiply_add", .grid = grid, .arguments = {number(0), {0}}}}};
  }

  std::vector<int> result_of(Runner& runner, const Plan& plan, const RunOptions& options = {}) {
    runner.run(plan, options);
    return download(*device, runner.result(), plan.result_buffer().count());
  }

  std::unique_ptr<Device> device = open_device().device;
  std::unique_ptr<Runner> child = device->child_runner();
  Plan three = plan_of(ints({4, 5, 6}));
};

TEST_F(MockRunners, AResultComesThroughHostMemoryWhereTheChildCannotBorrowIt) {
  EXPECT_THAT(result_of(*child, three), ElementsAre(4, 5, 6));
  EXPECT_THAT(result_of(*child, plan_of(unwritten_ints(3))), ElementsAre(0, 0, 0));
  EXPECT_EQ(result_of(*child, plan_of(unwritten_ints(1 << 20)), {.fill = 1}).back(), 0x01010101);
  child->release();
  const GpuAllocation elsewhere = device->allocate(12);
  child->run(three, {.result_to = elsewhere.get()});
  EXPECT_THAT(download(*device, elsewhere.get(), 3), ElementsAre(4, 5, 6));
}

TEST_F(MockRunners, StoredPointersMoveWithTheirBuffer) {
  // Three 64-bit words: a pointer to the second, a plain number, and a pointer to the end.
  Buffer words = ints({8, 7, 5, 0, 24, 7});
  words.element = {"unsigned long", Scalar::U64};
  words.columns = 3;
  words.address = std::uint64_t{7} << 32;
  const auto local = device->local_runner();
  for (int run = 0; run < 2; ++run) {
    local->run(plan_of(words));
    const auto start = reinterpret_cast<std::uint64_t>(local->result());
    EXPECT_THAT(download<std::uint64_t>(*device, local->result(), 3),
                ElementsAre(start + 8, 5, start + 24));
  }
  child->run(plan_of(words));
  const auto moved = download<std::uint64_t>(*device, child->result(), 3);
  EXPECT_NE(moved[0], words.address + 8);
  EXPECT_EQ(moved[2] - moved[0], 16);
}

TEST_F(MockRunners, BothWorkAfterRunningOutOfMemory) {
  const Buffer large = unwritten_ints(mock_largest_allocation);
  Plan large_scratch = three;
  large_scratch.buffers.push_back(large);
  const auto local = device->local_runner();
  for (Runner* runner : {local.get(), child.get()}) {
    for (const Plan& plan : {plan_of(large), large_scratch}) {
      EXPECT_THAT([&] { runner->run(plan); }, runs_out_of_memory());
      EXPECT_THAT(result_of(*runner, three), ElementsAre(4, 5, 6));
    }
  }
}

TEST_F(MockRunners, PrintingIsBoundedAndBelongsToOneRun) {
  const RunResult flood = child->run(plan_of(ints({1}), {1, 60'000}));
  EXPECT_TRUE(flood.printed_too_much);
  EXPECT_EQ(flood.printed.size(), max_printed_bytes);
  const RunResult next = child->run(plan_of(ints({1}), {1, 3}));
  EXPECT_EQ(next.printed, "line 1\nline 2\n");
  EXPECT_FALSE(next.printed_too_much);
}

TEST_F(MockRunners, ALostChildCostsOneError) {
  child->run(three);
  kill(*child->process_id(), SIGKILL);
  EXPECT_THAT([&] { child->run(three); }, fails_with("killed by signal 9"));
  EXPECT_THAT([&] { child->run(plan_of(ints({1}), {1, 1, 20'000}), {.patience_ms = 30}); },
              fails_with("stopped after 30.0 ms"));
  EXPECT_THAT(result_of(*child, three), ElementsAre(4, 5, 6));
}

TEST_F(MockRunners, StoppingEndsOnlyALongLaunch) {
  const std::stop_source stop;
  stop.request_stop();
  child->start_early();
  const std::optional<int> first = child->process_id();
  child->run(plan_of(ints({1}), {1, 1, 5}), {.stop = stop.get_token()});
  EXPECT_EQ(child->process_id(), first);
  const RunOptions patient{.patience_ms = 60'000, .stop = stop.get_token()};
  EXPECT_THAT([&] { child->run(plan_of(ints({1}), {1, 1, 20'000}), patient); },
              fails_with("The launch was stopped"));
}

TEST_F(MockRunners, AWrongLaunchIsRefusedByTheSameChild) {
  child->run(three);
  const std::optional<int> first = child->process_id();
  Plan wrong = three;
  wrong.launches[0].arguments[0] = number('a');
  EXPECT_THAT([&] { child->run(wrong); }, fails_with("the value of count has too few bytes"));
  wrong.launches[0].arguments.pop_back();
  EXPECT_THAT([&] { child->run(wrong); }, fails_with("takes 2 arguments, but was given 1"));
  EXPECT_EQ(child->process_id(), first);
}

}  // namespace
}  // namespace wg::on_gpu
