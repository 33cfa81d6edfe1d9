#include "trace/totals.hpp"

#include <cmath>
#include <deque>

#include "core/sampling.hpp"
#include "core/text.hpp"
#include "engine/host.hpp"
#include "observers/counter.hpp"
#include "trace/pass_input.hpp"

namespace wg {
namespace {

/// Counts one launch's blocks in a scattered order.
class SampleCounter {
 public:
  SampleCounter(PassInputPtr input, PassRun::Code code)
      : run_(std::move(input), code), runner_(run_.launch()), counter_(run_.launch()) {}

  /// Counts the next block, and returns whether any are left.
  bool step(const std::stop_token& stop) {
    if (counted_ < grid_.count()) runner_.run(grid_.place_of(order_[counted_++]), counter_, stop);
    return counted_ < grid_.count();
  }
  Counts counts() const { return counter_.counts(); }

 private:
  PassRun run_;
  BlockRunner runner_;
  Counter counter_;
  Dim3 grid_ = run_.launch().launch().grid;
  ScatteredOrder order_{grid_.count()};
  std::int64_t counted_ = 0;
};

/// A small picture is counted to its end, however slow the machine, so that lessons can quote it.
bool is_out_of_time(const Job& job, double spent_ms) {
  constexpr double budget_ms = 1500;
  constexpr std::int64_t always_exact_pixels = 32768;
  return spent_ms > budget_ms &&
         (!job.is_trusted() || job.problem.size.area() > always_exact_pixels);
}

}  // namespace

bool LaunchTotals::sampled() const {
  for (int pass = 0; pass < std::ssize(passes); ++pass) {
    if (scale(pass) > 1) return true;
  }
  return false;
}

double LaunchTotals::scale(int pass) const {
  return static_cast<double>(job->plan.launches.at(pass).grid.count()) /
         static_cast<double>(passes.at(pass).blocks);
}

double LaunchTotals::total(Action action, std::int64_t SiteCounts::* member) const {
  double sum = 0;
  for (int pass = 0; pass < std::ssize(passes); ++pass) {
    sum += scale(pass) * static_cast<double>(passes[pass].total(action).*member);
  }
  return sum;
}

void count_launches(const JobPtr& job, const LaunchTotals* /*previous*/,
                    const std::function<void(LaunchTotals)>& publish, const std::stop_token& stop) {
  std::deque<SampleCounter> counters;
  for (int pass = 0; pass < job->plan.passes(); ++pass) {
    PassInputPtr input = pass_input(job, pass, stop);
    if (!input) return;
    counters.emplace_back(std::move(input), PassRun::Code::Whole);
  }
  const auto start = Clock::now();
  for (double next_report_ms = 30;;) {
    bool more = false;
    for (SampleCounter& counter : counters) more = counter.step(stop) || more;
    if (stop.stop_requested()) return;
    const double spent_ms = ms_since(start);
    const bool ends = !more || is_out_of_time(*job, spent_ms);
    if (ends || spent_ms > next_report_ms) {
      LaunchTotals totals{job};
      for (const SampleCounter& counter : counters) totals.passes.push_back(counter.counts());
      publish(std::move(totals));
      next_report_ms = spent_ms + 250;
    }
    if (ends) return;
  }
}

std::string IdleThreads::text() const {
  return grouped(count) + (sampled ? " (sampled)" : "");
}

void count_idle_threads(const JobPtr& job, const IdleThreads* /*previous*/,
                        const std::function<void(IdleThreads)>& publish,
                        const std::stop_token& stop) {
  PassInputPtr input = pass_input(job, job->plan.passes() - 1, stop);
  if (!input) return;
  SampleCounter counter(std::move(input), PassRun::Code::StoresOnly);
  const auto start = Clock::now();
  while (counter.step(stop) && !is_out_of_time(*job, ms_since(start)) && !stop.stop_requested()) {
  }
  if (stop.stop_requested()) return;
  const Counts counts = counter.counts();
  const double scale = static_cast<double>(job->plan.launches.back().grid.count()) /
                       static_cast<double>(counts.blocks);
  publish({job, std::llround(scale * static_cast<double>(counts.idle_threads)), scale > 1});
}

std::vector<Site> branch_sites(const Counts& counts) {
  std::vector<Site> sites;
  for (const auto& [site, unused] : counts.sites) {
    if (site.action == Action::Branch) sites.push_back(site);
  }
  return sites;
}

std::optional<Site> chosen_branch(const Counts& counts, int branch) {
  const std::vector<Site> sites = branch_sites(counts);
  if (sites.empty()) return {};
  return branch == 0 || branch > std::ssize(sites) ? sites.back() : sites[branch - 1];
}

}  // namespace wg
