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
/// A plain run of this many takes about as long.
constexpr double most_emulated_instructions = 10 * most_checked_instructions;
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
  double full_instructions = 0;  ///< of the job that it stands for
};

/// A few blocks run at each size on the way down. If one of those is faulty, that ends it.
Affordable affordable_job(JobPtr job, double budget, const std::stop_token& stop) {
  double full = 0;
  while (job) {
    Trial trial = try_sample_blocks(job->plan, known_cards().front(), true, stop);
    full = std::max(full, trial.instructions);
    if (trial.fault || trial.instructions <= budget) return {job, std::move(trial), full};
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

/// Whether `job` has about as many threads for each pixel as it has at the `smaller` size. If it
/// has fewer, its grid may cover only the smaller one.
bool grid_follows_size(const Job& job, const Job& smaller) {
  const auto blocks_a_pixel = [](const Job& each) {
    return static_cast<double>(each.plan.launches.front().grid.count()) /
           static_cast<double>(each.problem.size.area());
  };
  return blocks_a_pixel(job) >= 0.75 * blocks_a_pixel(smaller);
}

/// The faults that need no checker to show: a bad access, or a result that is not all written.
std::optional<Finding> fault_of_plain_run(const Job& job, const std::stop_token& stop) {
  const Buffer& result = job.plan.result_buffer();
  const int bytes = result.element.bytes();
  // An element that keeps two different fillings is one that nothing writes.
  std::vector<bool> is_suspect(result.count(), !result.contents);
  for (const std::byte filling : {std::byte{0xa5}, std::byte{0x5a}}) {
    DeviceMemory memory(job.plan);
    const std::span<std::byte> stored = memory.buffer(job.plan.result);
    if (!result.contents) std::ranges::fill(stored, filling);
    const Rendered run = emulate(job.plan, job.plan.passes(), memory, {stop});
    if (!run.faults.empty()) return run.faults.front();
    for (std::int64_t i = 0; i < result.count(); ++i) {
      if (std::ranges::count(stored.subspan(i * bytes, bytes), filling) < bytes)
        is_suspect[i] = false;
    }
    if (std::count(is_suspect.begin(), is_suspect.end(), true) == 0) return {};
  }
  const std::int64_t i = std::find(is_suspect.begin(), is_suspect.end(), true) - is_suspect.begin();
  return Finding{.kind = FindingKind::Unwritten,
                 .line = job.plan.signature(job.plan.passes() - 1).start.line,
                 .message = fmt::format("no thread writes element {} of `{}`. Check that the "
                                        "grid covers the data.",
                                        grouped(i), result.name)};
}

std::string difference_text(const CheckReport& report, const std::string& baseline, const Job& job,
                            const Job& compared) {
  if (report.faults.empty()) return "";
  const Extent size = compared.problem.size;
  return fmt::format("Its result differs from that of {} in {} of {} elements{}.", baseline,
                     grouped(report.faults.front().count),
                     grouped(compared.plan.result_buffer().count()),
                     size != job.problem.size ? " at " + to_text(size) : "");
}

bool have_results_of_one_size(const Job& a, const Job& b) {
  const Buffer& one = a.plan.result_buffer();
  const Buffer& other = b.plan.result_buffer();
  return one.count() == other.count() || one.bytes() == other.bytes();
}

constexpr const char* other_size = "Its result has another size than that of A.";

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

void disqualify(SweepRow& row, const JobPtr& checked, const Finding& fault) {
  const bool is_smaller = checked->problem.size != row.job->problem.size;
  row = {.job = row.job,
         .engine = row.engine,
         .skipped = fmt::format("It has a fault{}, so its time means nothing. Line {}: {}: {}",
                                is_smaller ? " at " + to_text(checked->problem.size) : "",
                                fault.line, kind_name(fault.kind), fault.message)};
}

}  // namespace

std::string difference_of_built_ins(const Job& a, const Job& b, const std::stop_token& stop) {
  if (!have_results_of_one_size(a, b)) return other_size;
  const PictureRequest& picture = a.picture->request();
  if (picture != b.picture->request()) return "Its input is not that of A.";
  // The tests hold all variants and blocks of a filter to the same arithmetic.
  if (a.origin.filter == b.origin.filter && a.problem.params == b.problem.params) return "";
  constexpr int longest_side = 128;
  const Extent size{std::min(picture.size.width, longest_side),
                    std::min(picture.size.height, longest_side)};
  const bool is_small = picture.image.empty() && size == picture.size;
  const JobPtr small_a = is_small ? std::make_shared<Job>(a) : job_at_size(a, size, stop);
  const JobPtr small_b = is_small ? std::make_shared<Job>(b) : job_at_size(b, size, stop);
  if (!small_a || !small_b) return "";
  CheckReport report;
  compare_result(small_b->plan, result_of_sound(*small_b, stop), small_a->plan.result_buffer(),
                 result_of_sound(*small_a, stop), "A", report);
  return difference_text(report, "A", b, *small_b);
}

SweepCheck::SweepCheck(const SweepResult& result, const JudgingRules& rules)
    : rules_(rules), spare_instructions_(3 * most_checked_instructions) {
  const std::vector<SweepRow>& rows = result.rows;
  const auto is_built_in = [](const SweepRow& row) { return row.job->is_trusted(); };
  if (rows.size() < 2) return;
  if (std::ranges::all_of(rows, is_built_in)) {
    const auto has_time = [](const SweepRow& row) { return row.time.samples > 0; };
    is_built_in_pair_ = rules.paired && std::ranges::all_of(rows, has_time);
    if (is_built_in_pair_) order_ = {1};
    baseline_ = rows.front().job;
    return;
  }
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
  if (is_built_in_pair_) {
    row.difference = difference_of_built_ins(*baseline_, *row.job, stop);
    return;
  }
  const double budget = winner_ ? std::min(spare_instructions_, most_checked_instructions / 20)
                                : most_checked_instructions;
  const auto [checked, trial, full_instructions] = affordable_job(row.job, budget, stop);
  // A row that may still win must also be sound at its own size.
  const bool needs_own_size =
      checked && checked != row.job && !winner_ && !row.job->is_trusted() && !trial.fault;
  const bool can_run = full_instructions <= most_emulated_instructions;
  if (!checked || (needs_own_size && !can_run && !grid_follows_size(*row.job, *checked))) {
    if (!row.job->is_trusted()) row.why_unchecked = too_large;
    return;
  }
  std::optional<Finding> fault = trial.fault;
  if (!fault && !row.job->is_trusted()) fault = first_fault(checked, !winner_, stop);
  const bool runs_at_own_size = !fault && needs_own_size && can_run;
  if (runs_at_own_size) fault = fault_of_plain_run(*row.job, stop);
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
    disqualify(row, runs_at_own_size ? JobPtr(row.job) : checked, *fault);
  }
}

/// `checked` is `job`, perhaps at a smaller size. A faulty baseline is compared with nothing.
std::string SweepCheck::difference_of(const Job& job, const Job& checked,
                                      const std::stop_token& stop) {
  if (!baseline_ || job.key == baseline_->key || !baseline_->plan.refusal.empty()) return "";
  // In a sweep, a result may well have one element for each block.
  if (!have_results_of_one_size(job, *baseline_)) return rules_.paired ? other_size : "";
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
  return difference_text(report, baseline_name_, job, checked);
}

}  // namespace wg
