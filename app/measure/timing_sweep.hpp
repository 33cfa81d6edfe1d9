#pragma once

#include "engine/task.hpp"
#include "measure/sweep_check.hpp"

namespace wg {

enum class Sweep { None, Blocks, Variants, KernelSize };

/// `job` with each block shape, variant or kernel size. It may compile, and throw `KernelError`.
std::vector<JobPtr> sweep_of(const Job& job, Sweep sweep, const std::stop_token& stop = {});

/// The sides of the block sweep, which takes every pair of at most 1024 threads.
inline constexpr std::array sweep_sides{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024};

struct SweepRules {
  int most_samples = 30;
  int least_samples = 3;
  double budget_ms = 100;  ///< of samples a row, beyond the least
  Cache cache = Cache::Warm;
  bool skip_slow = true;           ///< launches that may trip a watchdog
  bool paired = false;             ///< two rows, sampled in pairs
  bool accepts_unchecked = false;  ///< see `JudgingRules`
};

/// For A against B: enough pairs for the verdict's interval to hold.
constexpr SweepRules paired_rules{
    .most_samples = 60, .least_samples = 12, .budget_ms = 1000, .paired = true};

/// Whether A and B differ in something that the filter's one CPU loop ignores.
bool share_cpu_loop(const Job& a, const Job& b);

/// Checks several jobs and then times them in turns, so that drift falls on all alike.
class TimingSweep final : public Task {
 public:
  TimingSweep(const std::vector<JobPtr>& jobs, const SweepRules& rules);

  Rest step(Machine& machine, const std::stop_token& stop) override;
  void fail(const std::string& why) override;
  SweepResult result() const { return published_.get(); }

 private:
  void admit(SweepRow& row, Machine& machine, const std::stop_token& stop) const;
  void sample(SweepRow& row, Machine& machine, const std::stop_token& stop) const;
  bool wants_sample(const SweepRow& row) const;
  void plan_round();
  void finish();
  void publish();

  SweepRules rules_;
  SweepResult state_;
  std::size_t admitted_ = 0;
  std::vector<std::size_t> round_;  ///< rows still to sample, the next one last
  int rounds_ = 0;
  std::optional<SweepCheck> check_;  ///< set once the sampling is done
  Guarded<SweepResult> published_;
};

}  // namespace wg
