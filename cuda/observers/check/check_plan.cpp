#include <cmath>

#include "observers/check/advice.hpp"
#include "observers/check/checker.hpp"
#include "observers/check/result_damage.hpp"
#include "observers/check/wording.hpp"

namespace wg {
namespace {

/// The build as written may take a hundred steps or so for one optimised instruction. Past this
/// many of those, it may use up a block's allowance with no endless loop.
constexpr std::int64_t long_block = block_step_allowance / 256;

/// Looking for races costs several times what the emulator does, and an endless loop must not wait
/// for that. So a first run checks only this many accesses in each block.
constexpr std::int64_t first_run_checks = 1 << 18;

/// One run of a plan.
struct CheckRun {
  std::int64_t checks_per_block = INT64_MAX;
  CheckReport report;
  bool has_left_out = false;
  /// A store to the result was refused, so its gaps need no fault of their own.
  bool has_lost_stores = false;
};

void run_checked(const PreparedLaunch& launch, std::span<Observer* const> also,
                 const LaunchOptions& options, CheckRun& run) {
  CheckReport& report = run.report;
  const Plan& plan = launch.plan();
  check::Checker checker(launch, true);
  checker.races().limit_checks(run.checks_per_block);
  check::ResultDamage damage(launch, checker.suspects(), report);
  checker.races().on_overwrite = [&](std::uint32_t offset, unsigned bytes) {
    damage.mark(Damage::Overwritten, offset, bytes);
  };
  std::vector<Observer*> observers = checker.observers();
  if (plan.result >= 0) observers.push_back(&damage);
  observers.insert(observers.end(), also.begin(), also.end());
  std::optional<check::Advisor> advisor;
  // A library's kernel, such as Thrust's, starts in no file of the user's.
  if (!plan.program(launch.pass()).as_written && plan.signature(launch.pass()).start.line > 0) {
    std::ranges::copy(advisor.emplace(launch).observers(), std::back_inserter(observers));
  }

  ObserverList list(std::move(observers));
  LaunchOptions own{options.stop};
  if (options.progress) {
    own.progress = [&](double share) { options.progress((launch.pass() + share) / plan.passes()); };
  }
  const bool ran = run_launch(launch, std::array<Observer*, 1>{&list}, own);
  report.completed = ran || !options.stop.stop_requested();
  report.cut_short = !ran && report.completed;

  run.has_left_out |= checker.races().has_left_out();
  for (const check::Fault& fault : checker.root_faults()) {
    (fault.is_advice ? report.advice : report.faults).push_back(check::describe(fault, launch));
    run.has_lost_stores |= fault.cause == check::Cause::Misaligned &&
                           fault.party.access != AccessKind::Load &&
                           check::is_result_of(plan, *fault.region);
  }
  if (ran && advisor) {
    std::ranges::move(advisor->advice(), std::back_inserter(report.advice));
    report.longest_block = std::max(report.longest_block, advisor->longest_block());
  }
}

void advise_on_numbers(const Plan& plan, std::span<const std::byte> result, CheckReport& report) {
  const Scalar scalar = plan.result_buffer().element.scalar;
  if (!is_real(scalar)) return;
  std::int64_t count = 0;
  std::int64_t first = 0;
  for (std::int64_t at = 0; at < std::ssize(result); at += bytes_of(scalar)) {
    if (!std::isfinite(read_scalar(scalar, &result[at])) && count++ == 0) first = at;
  }
  if (count == 0) return;
  report.advice.push_back(
      check::describe_not_finite(plan, report, count, first, read_scalar(scalar, &result[first])));
}

CheckRun check_launches(const Plan& plan, DeviceMemory& memory, const LaunchOptions& options,
                        std::int64_t checks_per_block) {
  CheckRun run{checks_per_block};
  CheckReport& report = run.report;
  for (int pass = 0; pass < plan.passes() && report.completed && !report.cut_short; ++pass) {
    try {
      run_checked(PreparedLaunch(plan, pass, memory), {}, options, run);
    } catch (const Unsupported& lack) {
      report.faults.push_back(finding_of(lack, plan, pass));
      report.cut_short = true;
    }
  }
  if (!report.completed || report.cut_short || plan.result < 0) return run;
  const std::span<const std::byte> result = memory.buffer_allocation(plan.result).written_marks();
  if (check::mark_unwritten(plan.result_buffer(), result, report) > 0 && !run.has_lost_stores) {
    report.faults.push_back(check::describe_unwritten(plan, report, result));
  }
  if (report.faults.empty()) advise_on_numbers(plan, memory.buffer(plan.result), report);
  return run;
}

bool have_one_cause(const Finding& one, const Finding& other) {
  if (one.kind != other.kind) return false;
  if (one.kind == FindingKind::NotFinite || one.kind == FindingKind::Unwritten ||
      one.kind == FindingKind::WrongResult)
    return true;
  const bool share_a_line =
      one.line == other.line || (one.kind == FindingKind::Race && one.line == other.other_line &&
                                 one.other_line == other.line);
  return one.pass == other.pass && one.file == other.file && share_a_line &&
         (one.buffer == other.buffer || one.buffer.empty() || other.buffer.empty());
}

bool has_cause(std::span<const Finding> findings, const Finding& finding) {
  return std::ranges::any_of(findings,
                             [&](const Finding& known) { return have_one_cause(known, finding); });
}

}  // namespace

CheckReport check_plan(const Plan& plan, DeviceMemory& memory, const LaunchOptions& options) {
  CheckRun run = check_launches(plan, memory, options, first_run_checks);
  if (run.has_left_out && run.report.completed && !run.report.cut_short) {
    DeviceMemory fresh(plan);
    run = check_launches(plan, fresh, {options.stop}, INT64_MAX);
  }
  return std::move(run.report);
}

CheckReport check_launch(const PreparedLaunch& launch, std::span<Observer* const> also,
                         const LaunchOptions& options) {
  CheckRun run;
  run_checked(launch, also, options, run);
  return std::move(run.report);
}

void merge_reports(CheckReport& report, const CheckReport& other) {
  const std::vector<Finding> known = report.faults;
  for (Finding fault : other.faults) {
    const bool ends_run =
        fault.kind == FindingKind::Endless || fault.kind == FindingKind::Unsupported;
    if (has_cause(known, fault) || (ends_run && report.cut_short)) continue;
    if (fault.kind == FindingKind::Unsupported || (ends_run && report.longest_block > long_block)) {
      fault.message = check::only_optimised_message(fault);
      fault.kind = FindingKind::Unchecked;
      report.advice.push_back(std::move(fault));
      continue;
    }
    report.cut_short |= other.cut_short && (ends_run || fault.kind == FindingKind::Assert);
    report.faults.push_back(std::move(fault));
  }
  for (const Finding& advice : other.advice) {
    if (!has_cause(report.advice, advice)) report.advice.push_back(advice);
  }
  std::erase_if(report.advice,
                [&](const Finding& advice) { return has_cause(report.faults, advice); });

  if (report.damage.empty()) report.damage.resize(other.damage.size());
  for (std::size_t i = 0; i < std::min(report.damage.size(), other.damage.size()); ++i) {
    if (report.damage[i] == Damage::None) report.damage[i] = other.damage[i];
  }
  report.completed &= other.completed;
}

}  // namespace wg
