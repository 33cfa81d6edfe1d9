#include "measure/sweep_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "course/expectation.hpp"
#include "engine/emulator_engine.hpp"
#include "model/cards.hpp"
#include "trace/checking.hpp"

namespace wg {
namespace {

/// A launch of this many warp instructions takes some seconds to check.
constexpr double most_checked_instructions = 2e7;
constexpr const char* too_large = "it is too large to check in the emulator";

/// `job` on a generated picture of that size.
JobPtr job_at_size(const Job& job, Extent size, const std::stop_token& stop) {
  PictureRequest request{.size = size};
  if (!job.picture->request().is_blank()) request.pattern = Pattern::Showcase;
  return make_job(job.setup, job.origin.file, make_picture(request), job.options, stop);
}

/// About half, with the same remainder for the block and for the usual tiles. So a kernel that
/// lacks a bounds guard is faulty at both sizes or at neither.
Extent smaller_size(Extent size, Dim3 block) {
  constexpr int usual_tile = 64;
  const auto smaller = [](int side, int step) { return side - side / 2 / step * step; };
  const int across = std::lcm(usual_tile, block.x);
  // A square stays one, and the rows of a 1D launch are counted in blocks too.
  const bool keeps_step = size.width == size.height || (block.y == 1 && size.width % block.x != 0);
  const int step = std::lcm(across, block.y);
  return {smaller(size.width, keeps_step ? step : across),
          smaller(size.height, keeps_step ? step : std::lcm(usual_tile, block.y))};
}

/// What to check in place of a job that may be too large.
struct Affordable {
  JobPtr job;  ///< null if there is none
  Trial trial;
};

/// A few blocks run at each size on the way down. If one of those is faulty, that ends it.
Affordable affordable_job(JobPtr job, double budget, const std::stop_token& stop) {
  while (job) {
    Trial trial = try_sample_blocks(job->plan, known_cards().front(), true, stop);
    if (trial.fault || trial.instructions <= budget) return {job, std::move(trial)};
    const Extent size = smaller_size(job->problem.size, job->plan.block);
    if (!job->origin.file || size == job->problem.size) break;
    job = job_at_size(*job, size, stop);
    if (job && job->problem.size != size) break;  // its lines fix the size
  }
  return {};
}

/// `is_thorough` adds the build that is not optimised, which takes much longer.
std::optional<Finding> first_fault(const JobPtr& job, bool is_thorough,
                                   const std::stop_token& stop) {
  std::stop_source enough;
  const std::stop_callback on_stop(stop, [&] { enough.request_stop(); });
  std::optional<Finding> fault;
  const auto keep = [&](const Checked& checked) {
    if (!checked.faults.empty()) fault = checked.faults.front();
    if (fault || !is_thorough) enough.request_stop();
  };
  check_job(job, own_expectation(*job, stop), keep, {enough.get_token()});
  return fault;
}

/// Null if the file's lines need a block that the user gives.
JobPtr with_own_block(const Job& job) {
  Setup setup = job.setup;
  setup.block.reset();
  try {
    return vary(job, setup);
  } catch (const KernelError&) {
    return nullptr;
  }
}

/// A kernel may be written for one size only. Its faults at another then say nothing of a row.
bool works_at(const Job& sound, Extent size, const std::stop_token& stop) {
  const JobPtr job = job_at_size(sound, size, stop);
  return job && !first_fault(job, false, stop);
}

void disqualify(SweepRow& row, const Job& checked, const Finding& fault) {
  const bool is_smaller = checked.problem.size != row.job->problem.size;
  row = {.job = row.job,
         .engine = row.engine,
         .skipped = fmt::format("It has a fault{}, so its time means nothing. Line {}: {}: {}",
                                is_smaller ? " at " + to_text(checked.problem.size) : "",
                                fault.line, kind_name(fault.kind), fault.message)};
}

}  // namespace

SweepCheck::SweepCheck(const SweepResult& result, const JudgingRules& rules)
    : rules_(rules), spare_instructions_(3 * most_checked_instructions) {
  const std::vector<SweepRow>& rows = result.rows;
  const auto is_built_in = [](const SweepRow& row) { return row.job->is_trusted(); };
  if (rows.size() < 2 || std::ranges::all_of(rows, is_built_in)) return;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].time.samples > 0) order_.push_back(i);
  }
  std::ranges::stable_sort(order_, {}, [&](std::size_t i) { return rows[i].time.median_ms; });
  baseline_ = rows.front().job;
  baseline_name_ = rules.paired ? "A" : "`" + baseline_->name() + "`";
  if (!rules.paired && baseline_->setup.block != rows.back().job->setup.block) {
    baseline_ = with_own_block(*baseline_);
    if (baseline_) baseline_name_ = "the block " + to_text(baseline_->plan.block);
  }
}

double SweepCheck::share_done() const {
  return is_done() ? 1 : static_cast<double>(next_) / static_cast<double>(order_.size());
}

void SweepCheck::step(SweepResult& result, const std::stop_token& stop) {
  SweepRow row = result.rows[order_[next_]];
  try {
    check_row(row, stop);
  } catch (const KernelError& error) {
    row.why_unchecked = std::string("its check failed (") + error.what() + ")";
  }
  if (stop.stop_requested()) return;
  if (!row.why_unchecked.empty()) row.is_cleared = rules_.accepts_unchecked;
  if (!rules_.paired && !winner_ && row.may_win()) winner_ = row.job;
  result.rows[order_[next_++]] = std::move(row);
}

void SweepCheck::check_row(SweepRow& row, const std::stop_token& stop) {
  const double budget = winner_ ? std::min(spare_instructions_, most_checked_instructions / 20)
                                : most_checked_instructions;
  const auto [checked, trial] = affordable_job(row.job, budget, stop);
  if (!checked) {
    if (!row.job->is_trusted()) row.why_unchecked = too_large;
    return;
  }
  std::optional<Finding> fault = trial.fault;
  if (!fault && !row.job->is_trusted()) fault = first_fault(checked, !winner_, stop);
  if (stop.stop_requested()) return;
  if (winner_) spare_instructions_ -= trial.instructions;
  if (baseline_ && row.job->key == baseline_->key) is_baseline_sound_ = !fault;
  const Extent size = checked->problem.size;
  if (!fault) {
    row.is_cleared = true;
    row.difference = difference_of(*row.job, *checked, stop);
  } else if (fault->kind == FindingKind::Unsupported) {
    row.why_unchecked = "it uses something that the emulator lacks";
  } else if (winner_ && size != row.job->problem.size && !works_at(*winner_, size, stop)) {
    row.why_unchecked = too_large;
  } else {
    disqualify(row, *checked, *fault);
  }
}

/// `checked` is `job`, perhaps at a smaller size. A faulty baseline is compared with nothing.
std::string SweepCheck::difference_of(const Job& job, const Job& checked,
                                      const std::stop_token& stop) {
  if (!baseline_ || job.key == baseline_->key || !baseline_->plan.refusal.empty()) return "";
  const Buffer& own = job.plan.result_buffer();
  const Buffer& theirs = baseline_->plan.result_buffer();
  if (own.count() != theirs.count() && own.bytes() != theirs.bytes()) {
    // In a sweep, a result may well have one element for each block.
    return rules_.paired ? "Its result has another size than that of A." : "";
  }
  if (!is_baseline_sound_) {
    const Affordable small = affordable_job(baseline_, most_checked_instructions, stop);
    const bool is_sound = small.job && !small.trial.fault &&
                          (baseline_->is_trusted() || !first_fault(small.job, false, stop));
    if (stop.stop_requested()) return "";
    is_baseline_sound_ = is_sound;
  }
  if (!*is_baseline_sound_) return "";
  const bool is_smaller = checked.problem.size != job.problem.size;
  const JobPtr baseline =
      is_smaller ? job_at_size(*baseline_, checked.problem.size, stop) : baseline_;
  if (!baseline) return "";
  DeviceMemory memory(checked.plan);
  emulate(checked.plan, checked.plan.passes(), memory, {stop});
  CheckReport report;
  compare_outputs(checked, memory, {baseline}, report, stop);
  if (report.faults.empty()) return "";
  return fmt::format("Its result differs from that of {} in {} of {} elements{}.", baseline_name_,
                     grouped(report.faults.front().count),
                     grouped(checked.plan.result_buffer().count()),
                     is_smaller ? " at " + to_text(checked.problem.size) : "");
}

}  // namespace wg
