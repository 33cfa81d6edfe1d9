// Times that are worked out for a card, not measured. Whatever shows one must say so.
#pragma once

#include "measure/timing_sweep.hpp"

namespace wg {

using CardPtr = std::shared_ptr<const Card>;

struct EstimateRequest {
  std::vector<JobPtr> jobs;
  CardPtr card;
  JudgingRules rules;
  bool with_large_size = false;  ///< see `estimate_job`
  bool operator==(const EstimateRequest&) const = default;
};

/// A row for each job, with its `estimate` or the reason why it has none. `publish` gets the rows
/// so far after each one, starting with those that are likely to be fastest. A `SweepCheck`
/// follows.
void estimate_jobs(const EstimateRequest& request, const SweepResult* previous,
                   const std::function<void(SweepResult)>& publish, const std::stop_token& stop);

/// For the request's one job. A user's kernel on a small picture is quick to check, but its time
/// there is mostly the launch. So `with_large_size` adds a row for that kernel on a large picture.
void estimate_job(const EstimateRequest& request, const SweepResult* previous,
                  const std::function<void(SweepResult)>& publish, const std::stop_token& stop);

/// "estimated for the H200".
std::string estimated_label(const Card& card);

/// "≈ 28.1 µs".
std::string estimate_text(double time_ms);

/// Whether the model has missed something, so that its reason is not to be trusted.
bool disagrees(const Estimate& estimate, double measured_ms);

/// The rates that no kernel can pass, by the card's file.
Ceilings ceilings_of(const Card& card);

}  // namespace wg
