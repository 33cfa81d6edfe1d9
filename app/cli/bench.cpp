#include <iostream>

#include "cli/bench_report.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/progress_bar.hpp"
#include "filters/registry.hpp"

namespace wg {
namespace {

void check_usage(const Arguments& arguments, const Filter* filter) {
  const Setup& setup = arguments.scene.setup;
  if (setup.engine == EngineChoice::Emulator || !setup.mistake.empty()) {
    throw UsageError("the emulator is never timed; use --engine gpu or cpu, with no --mistake");
  }
  if (arguments.floats && (filter == nullptr || !filter->has_floats)) {
    throw UsageError("--floats works only with the filter `log`");
  }
  if (arguments.sweep == Sweep::KernelSize && (filter == nullptr || filter->size_param.empty())) {
    throw UsageError(
        "--sweep: " + (filter != nullptr ? "the filter " + filter->name : "this kernel") +
        " has no kernel size");
  }
}

Sweep sweep_on(EngineKind engine, Sweep asked) {
  if (engine == EngineKind::Gpu || asked == Sweep::None || asked == Sweep::KernelSize) return asked;
  if (engine == EngineKind::Cpu) {
    warn(
        "the cpu engine has one loop for every variant and block, so this sweep has one row; "
        "to compare them with no GPU, use `warpglass estimate`");
  }
  return Sweep::None;
}

}  // namespace

void run_bench(const Arguments& arguments) {
  const Scene& scene = arguments.scene;
  const Purpose purpose = arguments.sweep == Sweep::Blocks ? Purpose::Window : Purpose::Render;
  check_usage(arguments, filter_named_by(arguments, purpose));
  const Inputs inputs = load_inputs(arguments, purpose);
  Machine machine(open_device_for(scene));
  const auto load = [&](const Setup& setup, const Inputs& from) {
    const Filter* filter = from.file ? filter_of(*from.file) : nullptr;
    const bool floats = arguments.floats && filter != nullptr && filter->has_floats;
    JobPtr job =
        load_job(setup, from, {purpose, floats ? Output::Floats : Output::Pixels, machine.card()});
    if (arguments.unchecked) machine.allow_unchecked(*job);
    return job;
  };
  const JobPtr job = load(scene.setup, inputs);
  if (arguments.sweep == Sweep::Blocks) require_free_block(*job);
  if (arguments.sweep == Sweep::None) require_legal(*job);

  const bool paired = scene.a && arguments.sweep == Sweep::None;
  SweepRules rules = paired ? paired_rules : SweepRules{.least_samples = 5, .budget_ms = 500};
  rules.cache = arguments.cache;
  rules.skip_slow = false;
  rules.accepts_unchecked = arguments.unchecked;
  if (arguments.samples) rules.least_samples = rules.most_samples = *arguments.samples;
  const JobPtr a = paired ? load(*scene.a, load_inputs(*scene.a, purpose, job->picture)) : nullptr;

  Benchmark benchmark;
  with_fallback(machine, *job, [&] {
    std::vector<JobPtr> jobs = sweep_of(*job, sweep_on(machine.engine_for(*job), arguments.sweep));
    if (a) jobs.insert(jobs.begin(), a);
    ProgressBar bar;
    benchmark = run_benchmark(machine, jobs, rules, arguments.with_cpu, bar.listener());
  });
  std::cout << (arguments.json  ? benchmark_json
                : arguments.csv ? benchmark_csv
                                : benchmark_table)(benchmark, machine);
  for (const BenchmarkRow& row : benchmark.rows) {
    if (row.wrong) throw std::runtime_error(row.job->key + ": " + row.skipped);
  }
  if (job->trial.fault && machine.engine_for(*job) == EngineKind::Emulator &&
      arguments.sweep == Sweep::None) {
    throw std::runtime_error("the kernel was not timed");
  }
}

}  // namespace wg
