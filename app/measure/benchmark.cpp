#include "measure/benchmark.hpp"

#include <algorithm>

#include "engine/host.hpp"

namespace wg {
namespace {

Summary time_on_cpu(Machine& machine, const Job& job, int threads, Cache cache) {
  std::vector<double> samples_ms;
  const auto start = Clock::now();
  do {
    samples_ms.push_back(machine.cpu().sample_ms(job, threads, cache, {}));
  } while (samples_ms.size() < 15 && ms_since(start) < 500);
  return summarize(samples_ms);
}

void add_cpu_times(Machine& machine, Benchmark& benchmark, BenchmarkRow& row) {
  // The CPU's loop is the same for every variant and block.
  const auto timed = std::ranges::find_if(benchmark.rows, [&](const BenchmarkRow& other) {
    return other.cpu_one.samples > 0 && other.job->origin.filter == row.job->origin.filter &&
           other.job->picture == row.job->picture &&
           other.job->problem.params == row.job->problem.params;
  });
  const auto time_on = [&](int threads) {
    return time_on_cpu(machine, *row.job, threads, benchmark.cache);
  };
  const bool known = timed != benchmark.rows.end();
  row.cpu_all = row.engine == EngineKind::Cpu ? row.time
                : known                       ? timed->cpu_all
                                              : time_on(cpu_threads());
  row.cpu_one = known ? timed->cpu_one : time_on(1);
}

}  // namespace

Benchmark run_benchmark(Machine& machine, const std::vector<JobPtr>& jobs, const SweepRules& rules,
                        bool with_cpu, const std::function<void(double)>& progress) {
  constexpr double sweep_share = 0.7;
  TimingSweep sweep(jobs, rules);
  while (sweep.step(machine, {})) progress(sweep_share * sweep.result().progress);
  const SweepResult result = sweep.result();

  Benchmark benchmark{result.ceilings ? EngineKind::Gpu : result.rows.back().engine,
                      rules.cache,
                      {},
                      result.verdict,
                      rules.paired,
                      result.ceilings
                          ? machine.on_gpu(nullptr, [](GpuEngine& gpu) { return gpu.read_clock(); })
                          : ClockReading{},
                      result.ceilings ? *result.ceilings : Ceilings{measure_host_copy_gb_s()}};
  for (const SweepRow& row : result.rows) benchmark.rows.push_back({row});
  double done = 0;
  for (BenchmarkRow& row : benchmark.rows) {
    progress(sweep_share + (1 - sweep_share) * done++ / static_cast<double>(jobs.size()));
    if (!row.skipped.empty()) continue;
    if (row.engine == EngineKind::Gpu) {
      try {
        row.transfers =
            machine.on_gpu(nullptr, [&](GpuEngine& gpu) { return gpu.transfers(*row.job); });
      } catch (const GpuError& error) {
        // With no room for the copies, the kernel's own time is still worth having.
        if (error.kind != GpuError::Kind::OutOfMemory) throw;
      }
    }
    if (with_cpu && row.job->has_cpu_loop()) add_cpu_times(machine, benchmark, row);
  }
  progress(1);
  return benchmark;
}

}  // namespace wg
