// Jobs of launches that a program made, which have no kernel file and no picture.
#include <gmock/gmock.h>

#include <cstring>

#include "engine/machine.hpp"
#include "measure/estimates.hpp"
#include "model/cards.hpp"
#include "support/jobs.hpp"
#include "trace/inspection.hpp"
#include "trace/totals.hpp"

namespace wg {

namespace {

/// 40x24 threads' worth of `out[i] = 2 * i`, with flat buffers, as a program's launch has them.
Plan saved_doubling() {
  Plan plan = job_of(setup_of_text(R"(
    __global__ void twice(const float* in, float* out, int rows, int columns) {
      int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x < columns && y < rows) out[y * columns + x] = in[y * columns + x] * 2 * (y * columns + x);
    }
    //@ arg in: ones
    //@ block: 8x8)",
                                   {40, 24}))
                  ->plan;
  for (Buffer& buffer : plan.buffers) buffer.columns *= std::exchange(buffer.rows, 0);
  return plan;
}

TEST(SavedLaunch, RunsAndIsShownWithTheSidesThatItWasGiven) {
  const JobPtr job = job_of_launch(saved_doubling(), {});
  EXPECT_EQ(job->family(), "test.cu");
  EXPECT_EQ(job->name(), "twice");
  EXPECT_EQ(job->layout.size, (Extent{40, 24}));
  const Rendered result = Machine({}).compute(*job);
  float last = 0;
  std::memcpy(&last, &result.elements->at(959 * sizeof last), sizeof last);
  EXPECT_EQ(last, 1918);
  EXPECT_NE(job->key, job_of_launch(saved_doubling(), {})->key);
}

TEST(SavedLaunch, TakesTheUsersSizeOnlyWhereItFits) {
  EXPECT_EQ(job_of_launch(saved_doubling(), {.source = {.size = Extent{96, 10}}})->layout.size,
            (Extent{96, 10}));
  EXPECT_THROW(job_of_launch(saved_doubling(), {.source = {.size = Extent{96, 11}}}),
               std::runtime_error);
}

TEST(SavedLaunch, IsInspectedAndHasOneVariant) {
  const JobPtr job = job_of_launch(saved_doubling(), {});
  Inspection found;
  inspect({job, 0, {17, 9}}, nullptr, [&](Inspection latest) { found = std::move(latest); }, {});
  ASSERT_TRUE(found.thread);
  EXPECT_EQ(found.trace->block, (Index3{2, 1, 0}));
  EXPECT_EQ(*found.thread, 9);
  EXPECT_EQ(sweep_of(*job, Sweep::Variants).size(), 1U);
}

TEST(SavedLaunch, IsCountedAndEstimatedEvenWithNoResult) {
  Plan plan = saved_doubling();
  plan.result = -1;
  const JobPtr job = job_of_launch(plan, {});
  EXPECT_FALSE(job->plan.has_result);
  LaunchTotals totals;
  count_launches(job, nullptr, [&](LaunchTotals latest) { totals = std::move(latest); }, {});
  EXPECT_EQ(totals.total(Action::GlobalStore, &SiteCounts::lanes), 960);
  SweepResult result;
  const auto card = std::make_shared<Card>(find_card("t4"));
  estimate_jobs({{job}, card}, nullptr, [&](SweepResult latest) { result = std::move(latest); },
                {});
  ASSERT_TRUE(result.rows.at(0).estimate);
  EXPECT_GT(result.rows[0].estimate->time_ms, 0);
}

}  // namespace

}  // namespace wg
