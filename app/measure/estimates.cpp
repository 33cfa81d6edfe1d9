#include "measure/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "model/cards.hpp"
#include "observers/estimator.hpp"
#include "planning/least_arch.hpp"

namespace wg {
namespace {

/// The emulator runs the code for `reference_arch`, so it would not notice what an older card
/// lacks.
void require_card_can_run(const Job& job, const Card& card, const std::stop_token& stop) {
  if (card.arch() >= reference_arch || !job.origin.file) return;
  const KernelFile& file = *job.origin.file;
  if (const std::string why = why_card_is_too_old(file, card); !why.empty()) throw CardError(why);
  if (!file.built_in.empty()) return;
  for (const ProgramPtr& program : job.plan.programs) {
    CompileRequest request = request_of(*program);
    request.archs = {card.arch()};
    try {
      compile(request, stop);
    } catch (const KernelError& error) {
      throw CardError(fmt::format(
          "{} does not compile for the {}, which has compute capability {}.{}: {}",
          file.source.name, card.name, card.major, card.minor, error.diagnostics.at(0).message));
    }
  }
}

std::optional<Estimate> estimate_on(const Job& job, const Card& card, const std::stop_token& stop) {
  require_card_can_run(job, card, stop);
  if (!job.origin.file || job.problem.sm_count == card.sms)
    return estimate_time(job.plan, card, stop);
  // Some kernels size their grid by the card.
  Planning planning{job.problem, job.picture->data(), job.setup.block};
  planning.sm_count = card.sms;
  const std::optional<KernelPlan> plan = plan_kernel(*job.origin.file, planning, stop);
  return plan ? estimate_time(*plan, card, stop) : std::nullopt;
}

void estimate_row(SweepRow& row, const Card& card, const std::stop_token& stop) {
  row.skipped = row.job->why_no_time();
  if (!row.skipped.empty()) return;
  try {
    if (std::optional<Estimate> estimate = estimate_on(*row.job, card, stop)) {
      row.time = {.median_ms = estimate->time_ms, .samples = 1};
      row.estimate = std::make_shared<Estimate>(std::move(*estimate));
    }
  } catch (const std::runtime_error& error) {
    row.skipped = error.what();
  }
}

/// Wide blocks of about 256 threads go first, so that the fastest so far soon stops changing.
std::vector<std::size_t> promising_first(const std::vector<JobPtr>& jobs) {
  std::vector<std::size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const Dim3 block = jobs[i]->plan.block;
    return std::abs(std::log2(static_cast<double>(block.count()) / 256)) +
           std::log2(std::max(1.0, 1.0 * warp_size / block.x));
  });
  return order;
}

/// Null where `job` is large already, or where its size is not ours to choose.
JobPtr job_at_large_size(const Job& job, const PicturePtr& last_picture,
                         const std::stop_token& stop) {
  constexpr std::int64_t large_area = 1 << 20;
  const Extent own = job.problem.size;
  if (job.origin.kind != Origin::Kind::UsersFile || job.picture->request().is_blank() ||
      own.area() >= large_area) {
    return nullptr;
  }
  // A kernel may take a square for granted.
  const PictureRequest wanted{
      .pattern = Pattern::Noise,
      .size = own.width == own.height ? Extent{3072, 3072} : Extent{3840, 2160}};
  Setup setup = job.setup;
  setup.source = {.pattern = wanted.pattern, .size = wanted.size};
  try {
    const bool is_made = last_picture && last_picture->request() == wanted;
    const JobPtr large =
        make_job(setup, job.origin.file, is_made ? last_picture : make_picture(wanted),
                 {job.options.purpose, job.options.output}, stop);
    const auto blocks = [](const Job& of) { return of.plan.launches.front().grid.count(); };
    return large && blocks(*large) > blocks(job) ? large : nullptr;
  } catch (const std::runtime_error&) {
    return nullptr;  // its lines, or this computer's memory, rule out that size
  }
}

}  // namespace

void estimate_job(const EstimateRequest& request, const SweepResult* previous,
                  const std::function<void(SweepResult)>& publish, const std::stop_token& stop) {
  SweepResult result{.estimated_for = request.card};
  const JobPtr& job = request.jobs.front();
  estimate_row(result.rows.emplace_back(SweepRow{job, EngineKind::Gpu}), *request.card, stop);
  if (request.with_large_size && result.rows.front().estimate) {
    const PicturePtr last = previous != nullptr ? previous->rows.back().job->picture : nullptr;
    SweepRow large{job_at_large_size(*job, last, stop), EngineKind::Gpu};
    if (large.job) estimate_row(large, *request.card, stop);
    if (large.estimate) result.rows.push_back(std::move(large));
  }
  if (!stop.stop_requested()) publish(std::move(result));
}

void estimate_jobs(const EstimateRequest& request, const SweepResult* /*previous*/,
                   const std::function<void(SweepResult)>& publish, const std::stop_token& stop) {
  SweepResult result{.ceilings = ceilings_of(*request.card), .estimated_for = request.card};
  for (const JobPtr& job : request.jobs) result.rows.push_back({job, EngineKind::Gpu});
  std::size_t done = 0;
  for (const std::size_t i : promising_first(request.jobs)) {
    estimate_row(result.rows[i], *request.card, stop);
    if (stop.stop_requested()) return;
    result.progress = 0.5 * static_cast<double>(++done) / static_cast<double>(result.rows.size());
    if (done < result.rows.size()) publish(result);
  }
  for (SweepCheck check(result, request.rules); !check.is_done();) {
    result.progress = 0.5 + 0.5 * check.share_done();
    publish(result);
    check.step(result, stop);
    if (stop.stop_requested()) return;
  }
  result.progress = 1;
  result.finished = true;
  if (request.rules.paired && std::ranges::all_of(result.rows, &SweepRow::is_sound)) {
    const double ratio = result.rows.back().time.median_ms / result.rows.front().time.median_ms;
    result.verdict = {ratio, ratio, ratio};
  }
  publish(std::move(result));
}

std::string estimated_label(const Card& card) {
  return "estimated for the " + card.name;
}

std::string estimate_text(double time_ms) {
  return "≈ " + duration_text(time_ms);
}

bool disagrees(const Estimate& estimate, double measured_ms) {
  constexpr double most_ratio = 1.5;  // a little past what nine estimates in ten stay within
  return std::max(estimate.time_ms / measured_ms, measured_ms / estimate.time_ms) > most_ratio;
}

Ceilings ceilings_of(const Card& card) {
  const double warps_per_ns = card.sms * (card.clock_mhz / 1e3) / card.rates.float_cycles;
  return {card.rates.dram_gb_per_s, 2 * warp_size * warps_per_ns};
}

}  // namespace wg
