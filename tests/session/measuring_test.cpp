#include <gmock/gmock.h>

#include "filters/registry.hpp"
#include "measure/benchmark.hpp"
#include "measure/recording.hpp"
#include "measure/sm_map.hpp"
#include "measure/verify.hpp"
#include "session/fakes.hpp"
#include "support/gpu.hpp"
#include "support/jobs.hpp"

namespace wg {
namespace {

using testing::HasSubstr;

TEST(Verify, PassesEveryVariantAndCatchesOneThatWritesNothing) {
  Ledger ledger;
  Machine machine(open_fake(ledger));
  for (const Filter& filter : all_filters()) {
    for (const JobPtr& job :
         sweep_of(*job_of(setup_of(filter.name, "", {19, 7})), Sweep::Variants)) {
      ledger.runs_kernels = true;
      EXPECT_EQ(check_result(machine, *job), "") << job->key;
      ledger.runs_kernels = false;
      EXPECT_THAT(check_result(machine, *job),
                  HasSubstr(filter.exact != nullptr ? "] is " : "pixel ("))
          << job->key;
    }
  }
}

TEST(Verify, FindsOneUnwrittenPixel) {
  const JobPtr job = job_of(setup_of("circles", "", {300, 200}));
  std::vector<Texel> output(job->problem.size.area());
  Machine({}).render(*job, {output.data()});
  EXPECT_EQ(find_wrong_pixel(*job, output), "");
  output[300 * 7 + 11] = 0x7f7f7f7f;
  EXPECT_THAT(find_wrong_pixel(*job, output), HasSubstr("(11,7)"));
}

TEST(Verify, HoldsEveryChannelOfEveryView) {
  for (const std::string name :
       {"original", "grayscale", "circles", "average", "signed", "magnitude", "edges"}) {
    const bool is_view = find_filter(name) == nullptr;
    const Params params = is_view ? Params{{{"view", name}, {"gain", 100.0}}} : Params{};
    const JobPtr job = job_of(setup_of(is_view ? "log" : name, "", {40, 30}, {16, 16}, params));
    Machine machine({});
    EXPECT_EQ(check_result(machine, *job), "") << name;
    for (int channel = 0; channel < 4; ++channel) {
      std::vector<Texel> output(job->problem.size.area());
      machine.render(*job, {output.data()});
      for (Texel& texel : output) texel ^= 4U << 8 * channel;
      EXPECT_NE(find_wrong_pixel(*job, output), "") << name << channel;
    }
  }
}

TEST(TimingSweep, TimesNoWrongResultAndNoIllegalLaunch) {
  Ledger ledger;
  ledger.runs_kernels = false;
  Machine machine(open_fake(ledger));
  TimingSweep sweep({job_of(setup_of("grayscale", "pixel", {9, 9})),
                     job_of(setup_of("log", "row-per-block", {1025, 1}))},
                    {});
  while (sweep.step(machine, {})) continue;
  const SweepResult result = sweep.result();
  EXPECT_TRUE(result.rows[0].wrong);
  EXPECT_THAT(result.rows[1].skipped, HasSubstr("1025 threads"));
  EXPECT_EQ(result.rows[0].time.samples + result.rows[1].time.samples, 0);
}

TEST(TimingSweep, AComparisonTakesItsSamplesInPairs) {
  Machine machine({});
  const JobPtr job = job_of(setup_of("grayscale", "pixel", {64, 64}));
  const Benchmark benchmark =
      run_benchmark(machine, {job, job}, paired_rules, false, [](double) {});
  EXPECT_GE(benchmark.verdict->pairs, 12);
  EXPECT_EQ(benchmark.rows[0].time.samples, benchmark.rows[1].time.samples);
}

TEST(SmMap, BlocksThatOverlapOnAnSmGetRowsOfTheirOwn) {
  const SmMap map =
      arrange_stamps({{5000, 7000, 1}, {5500, 9000, 1}, {7000, 8000, 1}, {6000, 6500, 0}});
  EXPECT_EQ(map.sms, 2);
  EXPECT_EQ(map.slots, 2);
  EXPECT_FLOAT_EQ(map.length_us, 4);
  EXPECT_EQ(map.blocks[1].slot, 1);
  EXPECT_EQ(map.blocks[2].slot, 0);
}

TEST(SmMap, SaysWhenTheClockIsTooCoarse) {
  const auto map_with_tick = [](unsigned long long tick_ns) {
    std::vector<BlockStamp> stamps(500);
    for (unsigned i = 0; i < stamps.size(); ++i) {
      stamps[i] = {37 * i / tick_ns * tick_ns, (37 * i + 1500) / tick_ns * tick_ns, i % 9};
    }
    return arrange_stamps(stamps);
  };
  EXPECT_EQ(map_with_tick(32).coarse_clock, "");
  EXPECT_THAT(map_with_tick(1024).coarse_clock, HasSubstr("1,024 ns"));
}

TEST(SmMap, EveryBlockOfEveryVariantIsStamped) {
  GPU_OR_SKIP(gpu);
  GpuEngine engine(*gpu.device);
  for (const Filter& filter : all_filters()) {
    for (const JobPtr& job :
         sweep_of(*job_of(setup_of(filter.name, "", {301, 203})), Sweep::Variants)) {
      const std::vector<BlockStamp> stamps = engine.stamp(*job, 0, {});
      ASSERT_EQ(std::ssize(stamps), job->plan.launches[0].grid.count());
      for (const BlockStamp& stamp : stamps) {
        ASSERT_TRUE(stamp.start_ns > 0 && stamp.end_ns >= stamp.start_ns) << job->key;
        ASSERT_LT(static_cast<int>(stamp.sm), gpu.device->card().sms);
      }
    }
  }
}

TEST(Recording, IsOfThePresentKernels) {
  ASSERT_FALSE(recorded_sources().empty());
  for (const auto& [name, hash] : recorded_sources()) {
    const std::size_t space = name.find(' ');
    const JobPtr job = job_of(setup_of(name.substr(0, space), name.substr(space + 1), {8, 8}));
    EXPECT_EQ(source_hash(*job), hash) << name << " has changed: run scripts/record on a GPU";
  }
}

TEST(Recording, IsFoundByTheJobsKey) {
  wg::Setup setup{.params = {{{"sigma", 3.0}, {"gain", 12.0}}}};
  EXPECT_GT(recorded_times(*job_of(setup))->kernel.median_ms, 0);
  setup.params.values["sigma"] = 3.1;
  EXPECT_FALSE(recorded_times(*job_of(setup)));
}

}  // namespace
}  // namespace wg
