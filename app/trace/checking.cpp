#include "trace/checking.hpp"

#include "engine/host.hpp"
#include "trace/guess_notes.hpp"

namespace wg {
namespace {

Finding launch_fault(const Job& job) {
  const Directives& lines = job.origin.file->directives;
  const Place start = job.plan.signature(0).start;
  return {.kind = FindingKind::Launch,
          .file = job.plan.program(0).files.at(start.file).name,
          .line = lines.all.block && lines.all.block->line > 0 && !job.setup.block
                      ? lines.all.block->line
                      : start.line,
          .column = 1,
          .message = job.plan.refusal + " No thread ran.",
          .cuda_reports =
              "cudaErrorInvalidConfiguration or cudaErrorInvalidValue, by version, at the launch, "
              "but only to a program that calls cudaGetLastError(). No thread runs, and CUDA goes "
              "on working."};
}

std::vector<Finding> warnings_as_advice(const Job& job) {
  std::vector<Finding> advice;
  for (const auto& [severity, file, line, column, message] : job.warnings()) {
    advice.push_back({.kind = FindingKind::Warning,
                      .file = file,
                      .line = line,
                      .column = column,
                      .message = message});
  }
  return advice;
}

/// Fills the unwritten elements with their colour, and tints the other damaged ones.
void paint_damage(const Job& job, std::span<const Damage> damage,
                  std::span<const std::byte> elements, Checked& checked) {
  const auto kind_of = [](Damage each) {
    return std::ranges::find(damage_kinds, each, &DamageKind::damage) - damage_kinds.begin();
  };
  checked.damage = {};
  for (const Damage each : damage) {
    if (each != Damage::None) ++checked.damage.at(kind_of(each));
  }
  if (checked.damage == DamageCounts{}) return checked.pixels.clear();
  const Layout& layout = job.layout;
  checked.pixels.resize(layout.size.area());
  draw_result(job.plan.result_buffer(), layout, elements, checked.pixels.data());
  const auto half = [](Texel texel) { return texel >> 1 & 0x7f7f7fU; };
  Texel* pixel = checked.pixels.data();
  for (int y = 0; y < layout.size.height; ++y) {
    for (int x = 0; x < layout.size.width; ++x, ++pixel) {
      const std::optional<std::int64_t> element = layout.element_at({x, y});
      if (!element || damage[*element] == Damage::None) continue;
      const Texel colour = damage_kinds.at(kind_of(damage[*element])).colour;
      *pixel = damage[*element] == Damage::Unwritten
                   ? colour
                   : (half(*pixel) + half(colour)) | opaque(0, 0, 0);
    }
  }
}

void free_all_but_result(const Plan& plan, DeviceMemory& memory) {
  for (int buffer = 0; buffer < std::ssize(plan.buffers); ++buffer) {
    if (buffer != plan.result) memory.free(memory.buffer_allocation(buffer));
  }
}

}  // namespace

void check_job(const JobPtr& job, const Expectation& expected,
               const std::function<void(Checked)>& publish, const RunControl& control) {
  const auto stage = [&](double from, double to) {
    const auto progress = [&control, from, to](double share) {
      if (control.progress) control.progress(from + share * (to - from));
    };
    return CheckOptions{control.stop, progress, cpu_threads()};
  };
  // A later launch is sampled on the way, while the memory is as it finds it. A single one is
  // sampled afterwards, so that the first findings need not wait for the compiler.
  const bool is_sampled = job->plan.refusal.empty() && UnoptimizedSample::suits(job->plan);
  CheckOptions options = stage(0, is_sampled ? 1 : 0.25);
  std::optional<Plan> written;
  std::optional<UnoptimizedSample> sample;
  if (is_sampled && job->plan.passes() > 1) {
    written = as_written(job->plan, control.stop);
    if (!written) return;
    sample.emplace(*written);
    options.before_launch = [&](const PreparedLaunch& next) {
      sample->check_before(next, options);
    };
  }
  Checked checked{.job = job, .expected = expected.name()};
  DeviceMemory memory(job->plan);
  const auto elements = memory.buffer(job->plan.result).first(job->plan.result_buffer().bytes());
  CheckReport report;
  if (job->plan.refusal.empty()) {
    report = check_plan(job->plan, memory, options);
  } else {
    report = {.faults = {launch_fault(*job)}, .cut_short = true};
    report.damage.assign(job->layout.elements, Damage::Unwritten);
  }
  if (!checked.expected.empty() && report.completed && !report.cut_short) {
    checked.difference = compare_outputs(*job, memory, expected, report, control.stop);
    if (control.stop.stop_requested()) return;
  }
  const auto tell = [&](bool is_whole) {
    checked.faults = report.faults;
    for (Finding& fault : checked.faults) name_guesses(*job, fault);
    checked.advice = warnings_as_advice(*job);
    checked.advice.insert(checked.advice.end(), report.advice.begin(), report.advice.end());
    checked.is_whole = is_whole;
    paint_damage(*job, report.damage, elements, checked);
    publish(checked);
  };
  if (!report.completed) return;
  tell(report.cut_short);
  if (report.cut_short) return;

  free_all_but_result(job->plan, memory);
  if (!written) written = as_written(job->plan, control.stop);
  if (!written) return;
  if (is_sampled && !sample) {
    DeviceMemory fresh(job->plan);
    sample.emplace(*written).check_before(PreparedLaunch(job->plan, 0, fresh), options);
  }
  if (sample) checked.coverage = sample->coverage_if_settled(report);
  if (!checked.coverage) {
    DeviceMemory fresh(*written);
    const CheckReport other = check_plan(*written, fresh, stage(is_sampled ? 0 : 0.25, 1));
    if (!other.completed) return;
    merge_reports(report, other);
  }
  if (report.faults.empty()) {
    if (const auto idle = advice_on_idle_threads(*job, control.stop))
      report.advice.insert(report.advice.begin(), *idle);
  }
  tell(true);
}

std::vector<Finding> findings_of(const KernelError& error) {
  std::vector<Finding> findings;
  for (const Diagnostic& each : error.diagnostics) {
    if (each.severity == Diagnostic::Severity::Error) {
      findings.push_back({.kind = error.is_timeout ? FindingKind::Timeout : FindingKind::Compile,
                          .file = each.file,
                          .line = each.line,
                          .column = each.column,
                          .message = each.message});
    } else if (each.severity == Diagnostic::Severity::Note && !findings.empty()) {
      findings.back().message += " (" + each.message + ")";
    }
  }
  return findings;
}

}  // namespace wg
