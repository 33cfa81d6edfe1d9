// Holds each quick way of running and of checking to the general one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "checking.hpp"
#include "observers/check/checker.hpp"
#include "observers/check/wording.hpp"
#include "observers/counter.hpp"
#include "random_kernel.hpp"

namespace wg::test {
namespace {

std::vector<std::byte> all_bytes(const Plan& plan, const DeviceMemory& memory) {
  std::vector<std::byte> bytes;
  for (int i = 0; i < std::ssize(plan.buffers); ++i) {
    std::ranges::copy(memory.buffer(i), std::back_inserter(bytes));
  }
  return bytes;
}

/// Every event, as numbers.
struct EventList final : Observer {
  unsigned wants() const override { return events; }
  void on_access(const Access& access) override {
    heard.insert(heard.end(), {access.instruction->id, access.region->id, access.warp, access.lanes,
                               access.bytes, access.lowest, access.highest, access.overwritten});
    heard.insert(heard.end(), access.offsets, access.offsets + warp_size);
    ++(access.step ? quick : general);
  }
  void on_coming_store(const Access& access) override { heard.push_back(access.lowest); }
  void on_branch(const Branch& branch) override { heard.push_back(branch.jumping); }
  void on_fault(const RunFault& fault) override {
    heard.insert(heard.end(),
                 {static_cast<int>(fault.kind), fault.thread, fault.lanes, fault.offset});
    ++faults;
  }

  unsigned events = 0;
  std::vector<std::int64_t> heard;
  int quick = 0, general = 0, faults = 0;
};

TEST(Shortcuts, ChangeNoResultAndNoEvent) {
  EventList quick;
  for (unsigned seed = 0; seed < 600; ++seed) {
    const Plan plan = random_kernel(seed);
    EventList general;
    quick.heard.clear();
    quick.events = general.events = seed % 3 == 0 ? 0
                                                  : Observer::Accesses | Observer::PrivateAccesses |
                                                        Observer::Branches | Observer::Clashes |
                                                        Observer::ComingStores;
    const auto run = [&](EventList& list, Shortcuts shortcuts) {
      DeviceMemory memory(plan);
      EXPECT_TRUE(run_launch(PreparedLaunch(plan, 0, memory, nullptr, shortcuts),
                             std::array<Observer*, 1>{&list}));
      return all_bytes(plan, memory);
    };
    ASSERT_TRUE(run(quick, Shortcuts::All) == run(general, Shortcuts::None)) << seed;
    ASSERT_TRUE(quick.heard == general.heard) << seed;
    ASSERT_EQ(general.quick, 0);
  }
  EXPECT_GT(quick.quick, 5000);
  EXPECT_GT(quick.general, 5000);
  EXPECT_GT(quick.faults, 5000);
}

/// Lets the loads of a random part of each region be quiet.
struct QuietCount final : Observer {
  unsigned wants() const override { return Accesses | PrivateAccesses | QuietLoads; }
  std::uint32_t quiet_bytes(const Region& region) override {
    return random() % 2 == 0 ? all_bytes_quiet : random() % region.bytes;
  }
  void on_quiet_loads(const Access& /*like*/, std::int64_t count) override {
    (count > 1 ? tallied : single) += count;
  }

  std::minstd_rand random{1};
  std::int64_t tallied = 0, single = 0;
};

TEST(Shortcuts, QuietLoadsChangeNoCount) {
  QuietCount quiet;
  for (unsigned seed = 0; seed < 600; ++seed) {
    const Plan plan = random_kernel(seed, {3, seed % 2 == 0});
    const auto run = [&](Counter::Detail detail, Shortcuts shortcuts) {
      DeviceMemory memory(plan);
      const PreparedLaunch launch(plan, 0, memory, nullptr, shortcuts);
      Counter counter(launch, detail);
      ObserverList list({&counter, &quiet});
      EXPECT_TRUE(run_launch(launch, std::array<Observer*, 1>{&list}));
      std::vector<std::int64_t> counts;
      const Counts all = counter.counts();
      for (const auto& [site, at] : all.sites) {
        counts.insert(counts.end(), {at.requests, at.lanes, at.cost, at.least});
      }
      return std::pair(counts, all_bytes(plan, memory));
    };
    ASSERT_TRUE(run(Counter::Detail::TotalsOnly, Shortcuts::All) ==
                run(Counter::Detail::EachWarp, Shortcuts::None))
        << seed;
  }
  EXPECT_GT(quiet.tallied, 1000);
  EXPECT_GT(quiet.single, 1000);
}

/// Finds a race by the definition: it keeps every use of every byte.
struct EveryUse final : Observer {
  struct Use {
    int block, phase, thread;
    AccessKind kind;
  };

  unsigned wants() const override { return Accesses | Syncs; }
  void on_block_start(Index3 index) override { block = index.x; }
  void on_release() override { ++phase; }
  void on_access(const Access& access) override {
    const int owner = access.region->space == ptx::Space::Shared ? block : -1;
    check::for_each_lane(access.lanes, [&](int lane) {
      const Use now{block, phase, access.warp * warp_size + lane, access.kind};
      for (unsigned byte = 0; byte < access.bytes; ++byte) {
        std::vector<Use>& earlier = uses[{access.region->id, owner, access.offsets[lane] + byte}];
        for (const Use& use : earlier) {
          has_race |= (use.block != block || (use.phase == phase && use.thread != now.thread)) &&
                      (use.kind != now.kind || now.kind == AccessKind::Store);
        }
        if (!has_race) earlier.push_back(now);
      }
    });
  }

  int block = 0, phase = 0;
  bool has_race = false;
  std::map<std::tuple<int, int, std::uint32_t>, std::vector<Use>> uses;
};

TEST(Shortcuts, ChangeNoFindingOnAnyNumberOfThreads) {
  constexpr int seeds = 200;
  int racing = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const int threads = random_kernel(seed, {1, true}).launches[0].block.x;
    const Plan plan = random_kernel(seed, {3200 / threads, true, seed >= seeds / 2});
    DeviceMemory memory(plan);
    const PreparedLaunch launch(plan, 0, memory, nullptr, Shortcuts::None);
    check::Checker checker(launch, true);
    EveryUse definition;
    std::vector<Observer*> observers = checker.observers();
    if (seed % 2 == 0) observers.push_back(&definition);
    ObserverList list(observers);
    ASSERT_TRUE(run_launch(launch, std::array<Observer*, 1>{&list}));
    std::vector<Finding> faults;
    bool has_race = false;
    for (const check::Fault& fault : checker.root_faults()) {
      if (!fault.is_advice) faults.push_back(check::describe(fault, launch));
      has_race |= fault.cause == check::Cause::Race || fault.cause == check::Cause::StoredTwice;
    }
    EXPECT_TRUE(seed % 2 != 0 || has_race == definition.has_race) << listed(faults);
    racing += has_race ? 1 : 0;

    std::optional<CheckReport> first;
    for (const int workers : {0, 1, 3}) {
      DeviceMemory own(plan);
      const CheckReport report =
          check_plan(plan, own, {.threads = workers, .runs_once = workers == 0});
      ASSERT_EQ(listed(report.faults), listed(faults));
      ASSERT_TRUE(all_bytes(plan, own) == all_bytes(plan, memory));
      if (!first) first = report;
      ASSERT_EQ(listed(report.advice), listed(first->advice));
      ASSERT_EQ(report.damage, first->damage);
    }
  }
  EXPECT_GT(racing, seeds / 5);
  EXPECT_LT(racing, seeds * 4 / 5);
}

KernelPlan plan_of_text(const std::string& text) {
  return plan_on_noise(kernel_file({"own.cu", text}, {}));
}

/// Both builds' findings, where `odd` is a statement that only block 40 of 64 runs.
std::string findings_with_odd_block(const std::string& odd, const CheckOptions& options) {
  const KernelPlan plan = plan_of_text(fmt::format(R"(//@ block: 64
    //@ blocks: 64
    //@ arg out: result [4096]
    //@ arg sums: zeros [64]
    __global__ void k(int* out, int* sums) {{
      __shared__ int tile[65], bins[8];
      int t = threadIdx.x, i = blockIdx.x * 64 + t, more = 0;
      tile[t] = i;
      if (t < 8) bins[t] = 0;
      __syncthreads();
      int value = tile[63 - t] + tile[t / 2];
      atomicAdd(&bins[t % 8], 1);
      atomicAdd(&sums[t], 1);
      if (blockIdx.x == 40) {{ {} }}
      __syncthreads();
      out[i] = value + more + bins[t % 8];
    }})",
                                                   odd));
  std::string findings;
  for (const Plan& build : {Plan(plan), as_written(plan).value()}) {
    DeviceMemory memory(build);
    const CheckReport report = check_plan(build, memory, options);
    findings += listed(report.faults) + listed(report.advice);
  }
  return findings;
}

TEST(Screening, MissesNothingThatOnlyALateBlockDoes) {
  EXPECT_EQ(findings_with_odd_block("", {}), "");
  for (const auto& [odd, kind] : {std::pair{"tile[t] = 1;", "race"},
                                  {"more = bins[0];", "race"},
                                  {"more = sums[t];", "race"},
                                  {"out[i - 64] = 7;", "race"},
                                  {"more = out[i ^ 1];", "`out["},
                                  {"more = tile[64];", "`tile[64]`"},
                                  {"if (t < 16) more = __shfl_down_sync(0xffff, i, 1);", "lane"},
                                  {"if (t > 9) { out[i] = 0; return; }", "barrier"}}) {
    const std::string in_full = findings_with_odd_block(odd, {.runs_once = true});
    EXPECT_THAT(in_full, testing::HasSubstr(kind)) << odd;
    for (const int threads : {1, 3}) {
      EXPECT_EQ(findings_with_odd_block(odd, {.threads = threads}), in_full) << odd;
    }
  }
}

TEST(Check, AddsRealNumbersInOneOrderOnAnyNumberOfThreads) {
  const KernelPlan plan = plan_of_text(R"(//@ block: 64
    //@ blocks: 2000
    //@ arg out: result zeros [1]
    __global__ void sum(float* out) { atomicAdd(out, 1.0f / (1 + blockIdx.x * 64 + threadIdx.x)); })");
  float expected = 0;
  for (int i = 0; i < 64 * 2000; ++i) expected += 1.0F / static_cast<float>(1 + i);
  DeviceMemory memory(plan);
  EXPECT_EQ(listed(check_plan(plan, memory, {.threads = 4}).faults), "");
  EXPECT_EQ(read_scalar(Scalar::F32, memory.buffer(plan.result).data()), expected);
}

/// The first launch fills `out`. In the second, one block leaves a variable unset.
std::optional<Coverage> coverage_with_unset_variable_in(int block) {
  const KernelPlan plan = plan_of_text(fmt::format(R"(//@ block: 256
    //@ blocks: 640
    //@ arg out: result [163840]
    //@ arg faulty: {}
    //@ kernel: fill
    //@ kernel: raise
    __global__ void fill(int* out) {{ out[blockIdx.x * 256 + threadIdx.x] = 5; }}
    __global__ void raise(int* out, int faulty) {{
      int more;
      if (blockIdx.x != faulty) more = 1;
      out[blockIdx.x * 256 + threadIdx.x] += more;
    }})",
                                                   block));
  EXPECT_TRUE(UnoptimizedSample::suits(plan));
  const Plan written = as_written(plan).value();
  UnoptimizedSample sample(written);
  DeviceMemory memory(plan);
  const auto before = [&](const PreparedLaunch& next) {
    sample.check_before(next, {.threads = 2});
  };
  const CheckReport report = check_plan(plan, memory, {.before_launch = before});
  EXPECT_EQ(listed(report.faults), "");
  EXPECT_EQ(read_scalar(Scalar::I32, &memory.buffer(plan.result)[4 * 256 * 320]), 6);
  return sample.coverage_if_settled(report);
}

TEST(UnoptimizedSample, TakesInTheEdgesAndLeavesTheMemoryAsItWas) {
  const std::optional<Coverage> clean = coverage_with_unset_variable_in(1000);
  ASSERT_TRUE(clean);
  EXPECT_EQ(clean->blocks, 2 * 640);
  EXPECT_THAT(clean->unoptimized_blocks, testing::AllOf(testing::Ge(40), testing::Le(48)));
  EXPECT_FALSE(coverage_with_unset_variable_in(0));
  EXPECT_FALSE(coverage_with_unset_variable_in(639));
}

}  // namespace
}  // namespace wg::test
