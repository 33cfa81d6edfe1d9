#include <unistd.h>

#include <iostream>

#include "cli/bench_report.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "scene/fields.hpp"

namespace wg {
namespace {

/// On standard error, where that is a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (filled_ >= 0) std::cerr << '\r' << std::string(width + 2, ' ') << '\r';
  }
  void show(double share) {
    const int filled = static_cast<int>(share * width);
    if (filled == filled_ || isatty(STDERR_FILENO) == 0) return;
    filled_ = filled;
    std::cerr << "\r[" << std::string(filled, '#') << std::string(width - filled, '.') << ']';
  }

 private:
  static constexpr int width = 40;
  int filled_ = -1;
};

void check_usage(const Arguments& arguments) {
  const Setup& setup = arguments.scene.setup;
  const Filter& filter = filter_of(setup);
  if (setup.engine == EngineChoice::Emulator || !setup.mistake.empty()) {
    throw UsageError("the emulator is never timed; use --engine gpu or cpu, with no --mistake");
  }
  if (arguments.floats && !filter.has_floats) throw UsageError("--floats is for the filter log");
  if (arguments.sweep == Sweep::KernelSize &&
      !resolve(filter.params, {}).values.contains("kernel-size")) {
    throw UsageError("--sweep: the filter " + filter.name + " has no kernel size");
  }
  const Variant& variant = variant_of(setup, Purpose::Window);
  if (arguments.sweep == Sweep::Blocks && !variant.own_block.empty()) {
    throw UsageError("--sweep: the variant " + variant.name + " " + variant.own_block +
                     "; sweep the blocks of another");
  }
}

Sweep sweep_on(Engine engine, Sweep asked) {
  if (engine == Engine::Gpu || asked == Sweep::None || asked == Sweep::KernelSize) return asked;
  warn("the cpu engine has one loop for every variant and block, so this sweep has one row");
  return Sweep::None;
}

}  // namespace

void run_bench(const Arguments& arguments) {
  check_usage(arguments);
  const Scene& scene = arguments.scene;
  Machine machine(open_device_for(scene));
  const WorkOptions options{arguments.sweep == Sweep::Blocks ? Purpose::Window : Purpose::Render,
                            arguments.floats ? Output::Floats : Output::Pixels, machine.sm_count()};
  const WorkPtr work = load_work(scene.setup, options);
  if (arguments.sweep == Sweep::None) require_legal(*work);

  const bool duel = scene.a && arguments.sweep == Sweep::None;
  SurveyRules rules = duel ? duel_rules : SurveyRules{.least_samples = 5, .budget_ms = 500};
  rules.cache = arguments.cache;
  rules.skip_slow = false;
  if (arguments.samples) rules.least_samples = rules.most_samples = *arguments.samples;
  WorkPtr a;
  if (duel) {
    const bool shared = picture_request(*scene.a, options.purpose) == work->picture->request();
    const WorkOptions as_pixels{options.purpose, Output::Pixels, options.sm_count};
    const WorkOptions& for_a = filter_of(*scene.a).has_floats ? options : as_pixels;
    a = shared ? make_work(*scene.a, work->picture, for_a) : load_work(*scene.a, for_a);
  }

  Benchmark benchmark;
  with_fallback(machine, *work, [&] {
    std::vector<WorkPtr> works =
        sweep_of(*work, sweep_on(machine.engine_for(*work), arguments.sweep));
    if (a) works.insert(works.begin(), a);
    ProgressBar bar;
    benchmark = run_benchmark(machine, works, rules, arguments.with_cpu,
                              [&](double share) { bar.show(share); });
  });
  std::cout << (arguments.json  ? benchmark_json
                : arguments.csv ? benchmark_csv
                                : benchmark_table)(benchmark, machine);
  for (const BenchmarkRow& row : benchmark.rows) {
    if (row.wrong) throw std::runtime_error(row.work->key + ": " + row.skipped);
  }
}

}  // namespace wg
