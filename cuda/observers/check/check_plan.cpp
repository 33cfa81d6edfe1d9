#include <cmath>

#include "observers/check/checked_run.hpp"
#include "observers/check/result_damage.hpp"
#include "observers/check/wording.hpp"

namespace wg {
namespace {

using check::CheckRun;

/// The build as written may take a hundred steps or so for one optimised instruction. Past this
/// many of those, it may use up a block's allowance with no endless loop.
constexpr std::int64_t long_block = block_step_allowance / 256;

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

CheckRun check_launches(const Plan& plan, DeviceMemory& memory, const CheckOptions& options,
                        std::int64_t checks_per_block) {
  CheckRun run{checks_per_block};
  CheckReport& report = run.report;
  for (int pass = 0; pass < plan.passes() && report.completed && !report.cut_short; ++pass) {
    CheckOptions own = options;
    if (options.progress) {
      own.progress = [&](double share) { options.progress((pass + share) / plan.passes()); };
    }
    try {
      const PreparedLaunch launch(plan, pass, memory);
      if (options.before_launch) options.before_launch(launch);
      check::run_checked(launch, own, run);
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

CheckReport check_plan(const Plan& plan, DeviceMemory& memory, const CheckOptions& options) {
  CheckRun run = check_launches(plan, memory, options, check::first_run_checks);
  if (run.has_left_out && run.report.completed && !run.report.cut_short) {
    DeviceMemory fresh(plan);
    run = check_launches(plan, fresh, {options.stop, options.progress, options.threads}, INT64_MAX);
  }
  return std::move(run.report);
}

CheckReport check_launch(const PreparedLaunch& launch, const CheckOptions& options) {
  CheckRun run;
  check::run_checked(launch, options, run);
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
