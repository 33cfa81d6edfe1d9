#include <gmock/gmock.h>

#include "core/text.hpp"
#include "measure/benchmark.hpp"
#include "measure/estimates.hpp"
#include "model/cards.hpp"
#include "session/fakes.hpp"
#include "support/jobs.hpp"
#include "trace/checking.hpp"

namespace wg {
namespace {

using testing::HasSubstr;

/// A kernel whose threads inside the picture run `body`.
std::string kernel_with(const std::string& body) {
  return "__global__ void f(const float* in, float* out, int width, int height) {\n"
         "  int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "  int y = blockIdx.y * blockDim.y + threadIdx.y;\n"
         "  if (x >= width || y >= height) return;\n"
         "  int i = y * width + x;\n  " +
         body + "\n}\n";
}

const std::string doubling = "out[i] = 2 * in[i];";

SweepResult estimated(const std::vector<JobPtr>& jobs, const JudgingRules& rules) {
  SweepResult result;
  const auto keep = [&](SweepResult latest) {
    EXPECT_TRUE(latest.finished || !latest.verdict);
    result = std::move(latest);
  };
  estimate_jobs({jobs, std::make_shared<Card>(known_cards().front()), rules}, nullptr, keep, {});
  return result;
}

SweepResult timed_on_fake_gpu(const std::vector<JobPtr>& jobs) {
  Ledger ledger;
  Machine machine(open_fake(ledger));
  TimingSweep sweep(jobs, {.most_samples = 12, .least_samples = 12, .paired = true});
  while (sweep.step(machine, {})) continue;
  return sweep.result();
}

std::vector<JobPtr> pair_of(const std::string& a, const std::string& b, Extent size = {40, 30}) {
  return {job_of(setup_of_text(kernel_with(a), size)), job_of(setup_of_text(kernel_with(b), size))};
}

TEST(SweepCheck, AFaultyKernelHasNoTimeAndNoVerdict) {
  for (const auto& [body, kind] : {std::pair{"if (i % 4 == 0) out[i] = 2 * in[i];", "unwritten"},
                                   {"out[i] = 2 * in[i]; out[0] = in[i];", "race"}}) {
    for (const std::size_t faulty : {0, 1}) {
      const auto jobs = faulty == 0 ? pair_of(body, doubling) : pair_of(doubling, body);
      for (const SweepResult& result : {estimated(jobs, {true}), timed_on_fake_gpu(jobs)}) {
        EXPECT_FALSE(result.verdict) << body;
        EXPECT_THAT(result.rows[faulty].skipped, HasSubstr(kind));
        EXPECT_EQ(result.rows[faulty].time.samples, 0);
        EXPECT_EQ(fastest_row(result), &result.rows[1 - faulty]);
      }
    }
  }
}

TEST(SweepCheck, SaysWhetherTwoSoundResultsDiffer) {
  for (const auto& [body, difference] :
       {std::pair{"out[i] = in[i] + in[i];", ""},
        {"out[i] = 2 * in[i] + (y < 3);",
         "Its result differs from that of A in 120 of 1,200 elements."}}) {
    const auto jobs = pair_of(doubling, body);
    for (const SweepResult& result : {estimated(jobs, {true}), timed_on_fake_gpu(jobs)}) {
      EXPECT_TRUE(result.verdict);
      EXPECT_EQ(result.rows[1].difference, difference);
    }
  }
}

TEST(SweepCheck, NoBlockThatBreaksTheKernelWins) {
  // A block over 16 wide leaves columns unwritten, and one over 16 high changes the values.
  const JobPtr job = job_of(
      setup_of_text("//@ block: 16x16\n" +
                        kernel_with("if (threadIdx.x < 16) out[i] = in[i] + threadIdx.y / 16;"),
                    {64, 32}));
  const SweepResult result = estimated(sweep_of(*job, Sweep::Blocks), {});
  ASSERT_EQ(result.rows.size(), 66U);
  for (const SweepRow& row : result.rows) {
    const Dim3 block = row.job->plan.block;
    EXPECT_EQ(row.skipped.empty(), block.x <= 16) << to_text(block);
    EXPECT_EQ(row.may_win(), block.x <= 16 && block.y <= 16) << to_text(block);
  }
}

const std::string long_sum = "float sum = 0; for (int k = 0; k < 400; ++k) sum = sum * in[i] + k;";

TEST(SweepCheck, ALargeLaunchIsCheckedAtASmallerSize) {
  const auto jobs =
      pair_of(long_sum + "if (x % 2) out[i] = sum;", "if (x > 0) out[i] = 0;", {1030, 1030});
  EXPECT_THAT(estimated(jobs, {true}).rows[0].skipped, HasSubstr("a fault at 518x518"));
}

TEST(SweepCheck, AGridThatCoversOnlyTheSmallerSizeDoesNotWin) {
  const std::string right = kernel_with(long_sum + "out[i] = sum;");
  const JobPtr part =
      job_of(setup_of_text("//@ block: 16x16\n"
                           "//@ blocks: min(up(width, 16), 60), min(up(height, 16), 60)\n" +
                               right,
                           {1030, 1030}));
  const JobPtr other = job_of(setup_of_text(kernel_with(doubling), {1030, 1030}));
  const SweepResult result = estimated({part, other}, {true});
  EXPECT_FALSE(result.verdict);
  EXPECT_THAT(result.rows[0].skipped, HasSubstr("no thread writes element 960 of `out`"));
  EXPECT_TRUE(estimated({job_of(setup_of_text(right, {1030, 1030})), other}, {true}).verdict);
}

TEST(SweepCheck, SaysWhetherTwoBuiltInResultsDiffer) {
  const auto job = [](const char* filter, const char* variant, int radius) {
    wg::Setup setup{.filter = filter, .variant = variant};
    setup.source = {.pattern = Pattern::Noise, .size = Extent{40, 30}};
    if (radius > 0) setup.params.values["radius"] = radius;
    return job_of(setup);
  };
  const auto difference = [](const JobPtr& a, const JobPtr& b) {
    return estimated({a, b}, {true}).rows[1].difference;
  };
  EXPECT_EQ(difference(job("reduction", "atomic", 0), job("reduction", "shuffle", 0)), "");
  EXPECT_THAT(difference(job("blur", "", 1), job("blur", "", 3)), HasSubstr("of 1,200 elements."));
  EXPECT_THAT(difference(job("original", "", 0), job("grayscale", "", 0)), HasSubstr("differs"));
  EXPECT_THAT(difference(job("scan", "", 0), job("reduction", "", 0)), HasSubstr("another size"));
}

TEST(CompileFindings, ASlowCompileIsATimeoutAndNoMistakeOfTheStudents) {
  const auto kind_of = [](const std::string& text, int seconds) {
    try {
      compile({.files = {{"k.cu", text}}, .max_seconds = seconds});
    } catch (const KernelError& error) {
      return kind_name(findings_of(error).at(0).kind);
    }
    return std::string("none");
  };
  // No time at all stands for a machine that is too busy. This text never gets into a cache.
  EXPECT_EQ(kind_of(kernel_with("out[i] = 271828;"), 0), "timeout");
  EXPECT_EQ(kind_of(kernel_with("out[i] = ;"), 600), "compile");
}

TEST(SweepCheck, WhatCannotBeCheckedWinsOnlyIfTheUserAgrees) {
  const JobPtr job =
      job_of(setup_of_text("//@ blocks: 4000, 1000\n" + kernel_with(doubling), {40, 30}));
  const SweepResult result = estimated({job, job}, {true});
  EXPECT_FALSE(result.verdict);
  EXPECT_THAT(why_pair_is_unchecked(result.rows[0], result.rows[1]), HasSubstr("too large"));
  EXPECT_TRUE(estimated({job, job}, {.paired = true, .accepts_unchecked = true}).verdict);
}

}  // namespace
}  // namespace wg
