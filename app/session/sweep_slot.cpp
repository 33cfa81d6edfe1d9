#include "session/sweep_slot.hpp"

#include <algorithm>

#include "measure/recording.hpp"

namespace wg {

void SweepSlot::make(const Order& order, const Made* /*previous*/,
                     const std::function<void(Made)>& publish, const std::stop_token& stop) {
  std::vector<JobPtr> jobs = order.make_jobs(stop);
  if (!stop.stop_requested()) publish({order.serial, std::move(jobs)});
}

void SweepSlot::want(const std::string& subject, const MakeJobs& make_jobs) {
  if (subject != subject_ || subject.empty()) {
    subject_ = subject;
    cancel();
    measured_ = recorded_ = std::nullopt;
    estimated_ = nullptr;
    failure_.clear();
    if (!subject.empty()) maker_.want(order_ = Order{++orders_, make_jobs});
  }
  if (order_ && !maker_.busy()) {
    const auto made = maker_.result();
    failure_ = maker_.failure();
    if (made && made->serial == order_->serial) start(made->jobs);
    maker_.want(order_ = std::nullopt);
  }
  if (!sweep_) return;
  measured_ = sweep_->result();
  if (measured_->finished) sweep_.reset();
}

void SweepSlot::start(const std::vector<JobPtr>& jobs) {
  const Machine& machine = *worker_.machine();
  const auto on_cpu = [&](const JobPtr& job) {
    return machine.engine_for(*job) == EngineKind::Cpu;
  };
  const auto chose_cpu = [](const JobPtr& job) { return job->setup.engine == EngineChoice::Cpu; };
  jobs_ = jobs;
  is_on_gpu_ = std::ranges::any_of(
      jobs, [&](const JobPtr& job) { return machine.engine_for(*job) == EngineKind::Gpu; });
  const bool all_on_cpu = std::ranges::all_of(jobs, on_cpu);
  const bool any_chose_cpu = std::ranges::any_of(jobs, chose_cpu);
  if (all_on_cpu && !any_chose_cpu) recorded_ = recorded_sweep(jobs, rules_.paired);
  // The cpu engine has one loop for all blocks and variants, so only some pairs differ there.
  const bool cpu_can_judge =
      rules_.paired && all_on_cpu && !share_cpu_loop(*jobs.front(), *jobs.back());
  is_about_cpu_ = cpu_can_judge && any_chose_cpu;
  if (is_on_gpu_ || cpu_can_judge) {
    sweep_ = std::make_shared<TimingSweep>(jobs, rules_);
    worker_.add(sweep_);
  }
}

void SweepSlot::estimate_for(const CardSlot& cards, bool always) {
  const CardPtr& card = is_on_gpu_ ? cards.own() : cards.picked();
  recording_fits_ = is_recorded_on(*cards.picked());
  const bool has_times = is_on_gpu_ || is_about_cpu_ || recorded() != nullptr;
  const bool wanted = !jobs_.empty() && (always || !has_times);
  if (estimated_ && estimated_->estimated_for != card) estimated_ = nullptr;
  estimator_.want(wanted ? std::optional(EstimateRequest{jobs_, card, {rules_.paired}})
                         : std::nullopt);
  is_estimating_ = wanted && estimator_.busy();
  const auto latest = estimator_.result();
  if (latest && latest->estimated_for == card &&
      std::ranges::equal(latest->rows, jobs_, {}, &SweepRow::job))
    estimated_ = latest;
}

const SweepResult* SweepSlot::best() const {
  if (is_on_gpu_ || is_about_cpu_) return measured();
  return recorded() != nullptr ? recorded() : estimated();
}

void SweepSlot::cancel() {
  maker_.want(order_ = std::nullopt);
  estimator_.want({});
  jobs_.clear();
  is_estimating_ = false;
  if (!sweep_) return;
  sweep_.reset();
  worker_.interrupt_task();
}

}  // namespace wg
