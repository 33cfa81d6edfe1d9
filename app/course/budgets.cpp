#include "course/budgets.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "model/cards.hpp"
#include "observers/counter.hpp"
#include "observers/estimator.hpp"

namespace wg {
namespace {

/// One site's part in a measure.
double spent_at(Measure measure, Action action, const SiteCounts& site, const Counts& all) {
  const auto if_so = [](bool counts, auto figure) {
    return counts ? static_cast<double>(figure) : 0;
  };
  switch (measure) {
    case Measure::GlobalLoadsPerThread:
    case Measure::GlobalLoads:
      return if_so(action == Action::GlobalLoad, site.lanes);
    case Measure::GlobalStores:
      return if_so(action == Action::GlobalStore, site.lanes);
    case Measure::GlobalAtomics:
      return if_so(action == Action::GlobalAtomic, site.lanes);
    case Measure::SharedAccesses:
      return if_so(is_shared(action), site.lanes);
    case Measure::SectorsPerRequest:
      return if_so(action == Action::GlobalLoad || action == Action::GlobalStore,
                   site.per_request(site.cost));
    case Measure::BankConflicts:
      return if_so(action == Action::SharedLoad || action == Action::SharedStore,
                   site.cost - site.least);
    case Measure::DivergentWarps:
      return if_so(action == Action::Branch, all.share_of_warps(100 * site.warps_divergent));
    case Measure::EstimatedTime:
    case Measure::CopiedBytes:
      break;
  }
  return 0;
}

}  // namespace

Spending spending_of(const Budget& budget, const std::vector<Counts>& passes,
                     const ThreadWork& work) {
  Spending spending{budget};
  double sum = 0;
  double worst = 0;
  for (int pass = 0; pass < std::ssize(passes); ++pass) {
    const Counts& counts = passes[pass];
    for (const auto& [site, at_site] : counts.sites) {
      const double spent = spent_at(budget.measure, site.action, at_site, counts);
      sum += spent;
      if (spent <= worst) continue;
      worst = spent;
      spending.pass = pass;
      spending.place = site.place;
    }
  }
  const Measure measure = budget.measure;
  const bool is_of_worst_site =
      measure == Measure::SectorsPerRequest || measure == Measure::DivergentWarps;
  spending.spent = is_of_worst_site ? worst : sum;
  if (measure == Measure::GlobalLoadsPerThread)
    spending.spent = static_cast<double>(work.most_loads);
  return spending;
}

std::string Spending::text() const {
  return budget.text().words + (": " + budget.figure(spent)) + ", and the budget is " +
         budget.figure(budget.most);
}

std::vector<Spending> measure_spending(const Job& job, const std::vector<Budget>& budgets,
                                       const ThreadWork& work, const std::stop_token& stop) {
  std::vector<Counts> passes;
  DeviceMemory memory(job.plan);
  for (int pass = 0; pass < job.plan.passes(); ++pass) {
    const PreparedLaunch launch(job.plan, pass, memory);
    Counter counter(launch);
    run_launch(launch, std::array<Observer*, 1>{&counter}, {stop});
    if (stop.stop_requested()) return {};
    passes.push_back(counter.counts());
  }
  std::vector<Spending> spending;
  spending.reserve(budgets.size());
  for (const Budget& budget : budgets) {
    spending.push_back(spending_of(budget, passes, work));
    if (budget.measure != Measure::EstimatedTime) continue;
    const std::optional<Estimate> estimate = estimate_time(job.plan, known_cards().front(), stop);
    if (!estimate) return {};
    spending.back().spent = estimate->time_ms;
  }
  return spending;
}

Finding finding_of(const Spending& spending, const Plan& plan) {
  const std::vector<SourceFile>& files = plan.program(spending.pass).files;
  const bool has_place = spending.place.line > 0 && spending.place.file >= 0 &&
                         spending.place.file < std::ssize(files);
  const Place place = has_place ? spending.place : plan.signature(spending.pass).start;
  return {.kind = FindingKind::Budget,
          .pass = spending.pass,
          .file = files.at(place.file).name,
          .line = place.line,
          .column = place.column,
          .message = spending.text() + (has_place ? ". This line costs the most." : ".")};
}

std::optional<Finding> fault_of_serial_work(const Plan& plan, const ThreadWork& work,
                                            const ThreadWork& answer) {
  // A thread may take many elements, as in a grid-stride loop, as long as its warp does so too.
  if (work.most_accesses <= 16 * answer.most_accesses ||
      4 * work.lanes_per_request() > answer.lanes_per_request()) {
    return {};
  }
  Finding fault = finding_of({.pass = work.busiest_pass, .place = work.busiest_place}, plan);
  fault.message = "One thread makes " + grouped(work.most_accesses) +
                  " global accesses while most of its warp waits, and no thread of the answer "
                  "makes more than " +
                  grouped(answer.most_accesses) + ". Share the work among the threads.";
  return fault;
}

}  // namespace wg
