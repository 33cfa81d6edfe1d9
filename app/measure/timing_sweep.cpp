#include "measure/timing_sweep.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "measure/verify.hpp"
#include "model/limits.hpp"
#include "scene/fields.hpp"

namespace wg {

std::vector<JobPtr> sweep_of(const Job& job, Sweep sweep, const std::stop_token& stop) {
  std::vector<JobPtr> jobs;
  Setup setup = job.setup;
  const auto add = [&] {
    if (JobPtr varied = stop.stop_requested() ? nullptr : vary(job, setup, {}, stop)) {
      jobs.push_back(std::move(varied));
    }
  };
  if (sweep == Sweep::Blocks && job.origin.file) {
    for (const int height : sweep_sides) {
      for (const int width : sweep_sides) {
        setup.block = {width, height, job.plan.block.z};
        if (setup.block->count() > max_threads_a_block ||
            (height > 1 && job.plan.block_dimensions == 1)) {
          continue;
        }
        try {
          add();
          // A kernel of whole warps runs every smaller block as one of 32 threads.
          if (!jobs.empty() &&
              jobs.back()->plan.launches.back().block.count() > jobs.back()->plan.block.count() &&
              jobs.back()->plan.block_dimensions == 1)
            jobs.pop_back();
        } catch (const KernelError&) {
          continue;  // its lines rule out this block
        }
      }
    }
  } else if (sweep == Sweep::Variants && job.origin.kind == Origin::Kind::UsersFile) {
    // A file's variants are its kernels, unless they are the steps of one computation.
    for (const Signature& kernel : job.plan.programs.front()->kernels) {
      if (job.plan.passes() > 1 || job.plan.programs.front()->kernels.size() == 1) break;
      setup.kernel.overrides["kernel"] = kernel.name;
      add();
    }
  } else if (sweep == Sweep::Variants && job.origin.variant != nullptr) {
    for (const Variant& variant : job.origin.filter->variants) {
      choose_variant(setup, variant.name);
      add();
    }
  } else if (sweep == Sweep::KernelSize) {
    for (const int size : {3, 5, 7, 9, 11, 15, 21, 31, 45, 63}) {
      setup.params.values[job.origin.filter->size_param] = size;
      if (job.is_fastest) setup.variant = fastest_variant(setup, *job.options.card).name;
      add();
    }
  }
  if (jobs.empty()) {
    setup = job.setup;
    add();
  }
  return jobs;
}

bool share_cpu_loop(const Job& a, const Job& b) {
  return a.origin.filter == b.origin.filter &&
         (a.origin.variant != b.origin.variant || a.plan.block != b.plan.block);
}

TimingSweep::TimingSweep(const std::vector<JobPtr>& jobs, const SweepRules& rules) : rules_(rules) {
  for (const JobPtr& job : jobs) state_.rows.push_back({job});
  publish();
}

Task::Rest TimingSweep::step(Machine& machine, const std::stop_token& stop) {
  if (check_) {
    check_->step(state_, stop);
  } else if (admitted_ < state_.rows.size()) {
    SweepRow& row = state_.rows[admitted_];
    admit(row, machine, stop);
    if (!stop.stop_requested()) ++admitted_;
    if (row.engine == EngineKind::Gpu && !state_.ceilings) {
      state_.ceilings = machine.on_gpu(nullptr, [](GpuEngine& gpu) { return gpu.ceilings(); });
    }
  } else if (!round_.empty()) {
    SweepRow& row = state_.rows[round_.back()];
    if (machine.engine_for(*row.job) != row.engine) {
      throw GpuError(GpuError::Kind::Other, machine.why_no_gpu(*row.job));
    }
    sample(row, machine, stop);
    if (stop.stop_requested()) return Rest(0);
    round_.pop_back();
    if (!round_.empty()) return Rest(0);
  }
  if (!check_ && admitted_ == state_.rows.size()) plan_round();
  if (check_ && check_->is_done()) finish();
  publish();
  return state_.finished ? Rest() : Rest(0);
}

void TimingSweep::fail(const std::string& why) {
  state_.failure = why;
  state_.finished = true;
  publish();
}

void TimingSweep::admit(SweepRow& row, Machine& machine, const std::stop_token& stop) const {
  const Job& job = *row.job;
  row.engine = machine.engine_for(job);
  row.skipped = job.plan.refusal;
  if (row.engine == EngineKind::Emulator && row.skipped.empty()) {
    row.skipped = "The emulator is never timed.";
    if (!job.is_trusted() && job.setup.engine == EngineChoice::Auto)
      row.skipped += " " + machine.why_no_gpu(job);
  }
  if (!row.skipped.empty()) return;
  if (row.engine == EngineKind::Gpu && rules_.skip_slow && job.trial.expected_ms > slow_launch_ms) {
    row.skipped = "A launch would take about " + duration_text(job.trial.expected_ms) +
                  ", which may trip the display's watchdog. warpglass bench runs it.";
    return;
  }
  const std::string wrong = check_result(machine, job, stop);
  row.wrong = !wrong.empty();
  if (row.wrong) row.skipped = "Wrong result: " + wrong + ".";
}

void TimingSweep::sample(SweepRow& row, Machine& machine, const std::stop_token& stop) const {
  try {
    const double time_ms = machine.sample_ms(*row.job, rules_.cache, stop);
    if (stop.stop_requested()) return;
    row.samples_ms.push_back(time_ms);
    row.time = summarize(row.samples_ms);
  } catch (const LaunchError& error) {
    if (stop.stop_requested()) return;
    row = {.job = row.job, .engine = row.engine, .skipped = error.what(), .wrong = true};
  }
}

bool TimingSweep::wants_sample(const SweepRow& row) const {
  const auto samples = static_cast<int>(row.samples_ms.size());
  const double spent_ms = std::reduce(row.samples_ms.begin(), row.samples_ms.end());
  return row.skipped.empty() && samples < rules_.most_samples &&
         (samples < rules_.least_samples || spent_ms < rules_.budget_ms);
}

void TimingSweep::plan_round() {
  for (std::size_t i = 0; i < state_.rows.size(); ++i) {
    if (wants_sample(state_.rows[i])) round_.push_back(i);
  }
  const auto timed = [](const SweepRow& row) { return row.skipped.empty(); };
  const bool paired = rules_.paired && std::ranges::all_of(state_.rows, timed);
  if (paired && round_.size() < state_.rows.size()) round_.clear();
  if (++rounds_ % 2 == 0) std::ranges::reverse(round_);  // going first must favour neither
  if (round_.empty()) check_.emplace(state_, JudgingRules{rules_.paired, rules_.accepts_unchecked});
}

void TimingSweep::finish() {
  state_.finished = true;
  if (!rules_.paired || !std::ranges::all_of(state_.rows, &SweepRow::is_sound)) return;
  const SweepRow& a = state_.rows[0];
  const SweepRow& b = state_.rows[1];
  const bool on_cpu = a.engine == EngineKind::Cpu && b.engine == EngineKind::Cpu;
  if (!on_cpu || !share_cpu_loop(*a.job, *b.job))
    state_.verdict = compare_pairs(a.samples_ms, b.samples_ms);
}

void TimingSweep::publish() {
  const double admitted = static_cast<double>(admitted_) / static_cast<double>(state_.rows.size());
  const double sampled = std::min(1.0, 1.0 * rounds_ / rules_.most_samples);
  const double timed = 0.4 * admitted + 0.6 * sampled;
  state_.progress = state_.finished ? 1 : check_ ? 0.8 + 0.2 * check_->share_done() : 0.8 * timed;
  published_.change([&](SweepResult& result) { result = state_; });
}

}  // namespace wg
