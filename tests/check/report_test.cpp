// What a report says, and how it is made.
#include <gmock/gmock.h>
#include <cmath>
#include <numeric>

#include "checking.hpp"
#include "filters/registry.hpp"
#include "observers/check/checker.hpp"

namespace wg::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Finding first_fault(const std::string& kernel) {
  return check_builds(plan_marked("faults.cu", kernel)).faults.at(0);
}

KernelPlan plan_text(const std::string& text, Extent size = {76, 62}) {
  return plan_on_noise(kernel_file({"own.cu", text}, {}), size);
}

TEST(Report, NamesTheThreadTheIndexAndTheSize) {
  const Finding fault = first_fault("no_guard");
  EXPECT_EQ(fault.buffer, "in");
  EXPECT_EQ(fault.block, (Index3{18, 0, 0}));
  EXPECT_EQ(fault.thread, (Index3{4712 - 18 * 256, 0, 0}));
  EXPECT_EQ(fault.count, 19 * 256 - 4712);
  EXPECT_THAT(to_text(fault),
              AllOf(testing::StartsWith("faults.cu:9:"),
                    HasSubstr(": out-of-bounds: thread 104 of block 18 reads `in[4712]`"),
                    HasSubstr("`in` has 4,712 elements")));
  EXPECT_THAT(first_fault("left_neighbour").message, HasSubstr("in[-1]"));
  EXPECT_THAT(first_fault("tile_without_halo").message,
              HasSubstr("thread (0,15) of block (0,0) reads `tile[16][0]`, but `tile` "
                        "has 256 elements (16 rows of 16)"));
}

TEST(Report, NamesBothSidesOfARace) {
  const Finding fault = first_fault("syncwarp_for_a_block");
  EXPECT_EQ(fault.other_line, fault.line - 2);
  EXPECT_THAT(fault.message, AllOf(HasSubstr("thread 0 of block 0 reads `part[32]`"),
                                   HasSubstr("thread 32 writes it"), HasSubstr("__syncthreads()")));
  EXPECT_THAT(first_fault("sum_without_atomic").message, HasSubstr("atomicAdd()"));
  EXPECT_THAT(first_fault("second_barrier_missing").message, HasSubstr("a second __syncthreads()"));
}

TEST(Report, SuggestsALineWhereAGuessMayBeWrong) {
  EXPECT_THAT(first_fault("no_dynamic_shared").message,
              AllOf(HasSubstr("gives 0 bytes"), HasSubstr("//@ shared-bytes:")));
  EXPECT_THAT(first_fault("atomic_on_unset_result").message,
              HasSubstr("//@ arg out: result zeros"));
}

TEST(Report, GivesThePatternOfWhatIsUnwritten) {
  EXPECT_THAT(first_fault("grid_rounded_down").message,
              AllOf(HasSubstr("1,640 of the 4,712"), HasSubstr("the last 12 columns and 14 rows"),
                    HasSubstr("`out[64]` (row 0, column 64)"), HasSubstr("only 4x3 blocks")));
  EXPECT_THAT(first_fault("border_skipped").message,
              HasSubstr("the first 1 column and 1 row, and the last 1 column and 1 row"));
  EXPECT_THAT(first_fault("alpha_forgotten").message, HasSubstr("channel 3"));
}

TEST(Report, IsTheSameEveryTime) {
  const KernelPlan plan = plan_marked("faults.cu", "blur_in_place");
  const CheckReport one = check_builds(plan), other = check_builds(plan);
  EXPECT_EQ(listed(one.faults), listed(other.faults));
  EXPECT_EQ(one.damage, other.damage);
}

TEST(Report, SaysThatItWasStoppedOrCutShort) {
  const KernelPlan plan = plan_marked("faults.cu", "trap");
  EXPECT_TRUE(check_builds(plan).cut_short);
  std::stop_source stop;
  stop.request_stop();
  DeviceMemory memory(plan);
  const CheckReport report = check_plan(plan, memory, {stop.get_token()});
  EXPECT_FALSE(report.completed);
  EXPECT_EQ(listed(report.faults), "");
}

TEST(Checker, TellsOneBlocksFaultsAsTheyHappen) {
  const KernelPlan plan = plan_marked("faults.cu", "broadcast_without_barrier");
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  check::Checker checker(launch);
  std::vector<int> threads;
  checker.log().listener = [&](const check::Fault& fault) {
    threads.push_back(fault.party.thread);
  };
  ObserverList list(checker.observers());
  BlockRunner(launch).run({3, 0, 0}, list);
  EXPECT_THAT(threads, testing::ElementsAre(1, 32, 64, 96, 128, 160, 192, 224));
}

// Each turn makes new visits, so the history drops old ones several times on the way. The race
// comes later than a first run looks.
TEST(Checker, RemembersAnAccessThroughALongRun) {
  const CheckReport report = check_builds(plan_text(R"(//@ block: 32
    //@ blocks: 2
    //@ arg out: result zeros [64]
    __global__ void long_run(volatile int* out) {
      if (blockIdx.x == 0 && threadIdx.x == 5) out[63] = 1;
      if (threadIdx.x != 0) return;
      for (int turn = 0; turn < 140000; ++turn) {
        out[blockIdx.x] += 1;
        __syncthreads();
      }
      if (blockIdx.x == 1) out[2] = out[63];
    })"));
  ASSERT_EQ(report.faults.size(), 1) << listed(report.faults);
  EXPECT_THAT(report.faults[0].message, HasSubstr("thread 5 of block 0 writes it on line 5"));
}

TEST(RunLog, MergesFaultsAndKeepsTheFirstOfWhatIsPrinted) {
  const KernelPlan plan = plan_text(R"(//@ block: 256
    //@ blocks: 40
    //@ arg out: result [1000]
    __global__ void talk(float* out) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      printf("%7d\n", i);
      out[i] = 1;
    })");
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  std::array logs{RunLog(launch), RunLog(launch)};
  BlockRunner runner(launch);
  for (int block = 39; block >= 0; --block) runner.run({block, 0, 0}, logs.at(block % 2));
  logs[0].merge(logs[1]);
  const std::vector<Finding> faults = logs[0].faults();
  ASSERT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0].count, 40 * 256 - 1000);
  EXPECT_EQ(faults[0].block, (Index3{3, 0, 0}));
  EXPECT_TRUE(logs[0].printed_too_much());
  EXPECT_THAT(logs[0].printed(),
              AllOf(testing::SizeIs(max_printed_bytes), testing::StartsWith("      0\n      1\n"),
                    testing::EndsWith("   8191\n")));
}

template <class Got, class Wanted>
CheckReport compared(const std::vector<Got>& got, const ElementType& got_type,
                     const std::vector<Wanted>& wanted, const ElementType& wanted_type,
                     std::int64_t rows = 1) {
  const auto form = [&](std::int64_t numbers, const ElementType& type) {
    return Buffer{.name = "out",
                  .element = type,
                  .rows = rows,
                  .columns = numbers / type.channels,
                  .type_bytes = type.bytes()};
  };
  KernelPlan plan = plan_marked("faults.cu", "trap");
  plan.buffers[plan.result] = form(std::ssize(got), got_type);
  CheckReport report;
  compare_result(plan, std::as_bytes(std::span(got)), form(std::ssize(wanted), wanted_type),
                 std::as_bytes(std::span(wanted)), "answer.cu", report);
  return report;
}

TEST(CompareResult, AllowsRoundingAndNoMore) {
  using Floats = std::vector<float>;
  using Bytes = std::vector<std::uint8_t>;
  const ElementType real{"float", Scalar::F32}, gray{"unsigned char", Scalar::U8};
  const ElementType rgba{"uchar4", Scalar::U8, 4}, whole{"int", Scalar::I32};
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto wrong = [](const CheckReport& report) {
    return report.faults.empty() ? 0 : report.faults[0].count;
  };
  EXPECT_EQ(wrong(compared(Floats{1.00001F, 1e-7F, nan}, real, Floats{1, 0, nan}, real)), 0);
  EXPECT_EQ(wrong(compared(Floats{1.001F, nan, 2}, real, Floats{1, 0, 2}, real)), 2);
  EXPECT_EQ(wrong(compared(Bytes{9, 9}, gray, Bytes{10, 11}, gray)), 1);
  EXPECT_EQ(wrong(compared(Bytes{9, 9}, gray, Bytes{10, 11}, gray, 0)), 2);
  EXPECT_EQ(wrong(compared(std::vector{5, 1000001}, whole, std::vector{5, 1000000}, whole)), 1);
  EXPECT_EQ(wrong(compared(Floats{0.5F, 0.5F}, real, Bytes{128, 128, 128, 255, 128, 131, 128, 255},
                           rgba)),
            1);

  const CheckReport report = compared(Floats{0, 2, 6}, real, Floats{0, 1, 3}, real);
  EXPECT_THAT(report.damage, testing::ElementsAre(Damage::None, Damage::Wrong, Damage::Wrong));
  EXPECT_THAT(listed(report.faults),
              AllOf(HasSubstr("is 2 and should be 1"), HasSubstr("2 times")));
  EXPECT_THAT(listed(compared(Floats{1}, real, Floats{1, 2}, real).faults),
              HasSubstr("answer.cu gives 2 elements"));
}

TEST(CompareResult, HoldsAMaskExactlyAndIsNotSoftenedByMarkers) {
  const ElementType real{"float", Scalar::F32}, gray{"unsigned char", Scalar::U8};
  std::vector<std::uint8_t> mask(64, 1);
  mask[3] = 0;
  EXPECT_THAT(listed(compared(std::vector<std::uint8_t>(64, 1), gray, mask, gray).faults),
              HasSubstr("1 of the 64"));
  for (const int markers : {1, 60}) {
    std::vector<float> wanted(64, std::numeric_limits<float>::max());
    std::iota(wanted.begin() + markers, wanted.end(), 1.0F);
    std::vector<float> got = wanted;
    got.back() += 0.1F;
    EXPECT_EQ(compared(got, real, wanted, real).faults.size(), 1U) << markers;
  }
}

TEST(CompareResult, BlamesTheEdgesOnlyWhereTheMiddleIsRight) {
  const ElementType real{"float", Scalar::F32};
  const auto message = [&](const std::vector<float>& got) {
    return listed(compared(got, real, std::vector<float>{1, 2, 3, 4, 5}, real).faults);
  };
  EXPECT_THAT(message({7, 2, 3, 4, 7}), HasSubstr("Only the edges"));
  EXPECT_THAT(message({7, 7, 7, 7, 5}), testing::Not(HasSubstr("edges")));
  EXPECT_THAT(message({1, 2, std::nanf(""), 4, 5}), HasSubstr("not finite"));
}

}  // namespace
}  // namespace wg::test
