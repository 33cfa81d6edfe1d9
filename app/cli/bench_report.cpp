#include "cli/bench_report.hpp"

#include <nlohmann/json.hpp>

#include "cli/common.hpp"
#include "core/text.hpp"
#include "engine/host.hpp"
#include "measure/recording.hpp"
#include "measure/verify.hpp"

namespace wg {
namespace {

using Json = nlohmann::ordered_json;

const char* cache_name(Cache cache) {
  return cache == Cache::Warm ? "warm" : "flushed";
}

/// What ran. On the CPU that is the filter's own loop, which has no variant and no block.
struct Ran {
  explicit Ran(const BenchmarkRow& row)
      : has_launch(row.engine != EngineKind::Cpu),
        variant(has_launch ? row.job->name() : "cpu-loop"),
        block(has_launch ? to_text(row.job->plan.launches.front().block) : "") {
    const Filter* filter = row.job->origin.filter;
    if (filter != nullptr && !filter->size_param.empty()) {
      kernel_size = row.job->problem.params.get<int>(filter->size_param);
    }
  }
  bool has_launch;
  std::string variant;
  std::string block;
  int kernel_size = 0;
};

/// Every row has every key; a figure that was not measured is null.
Json row_json(const BenchmarkRow& row, const Benchmark& benchmark, const Machine& machine) {
  const Job& job = *row.job;
  const Ran ran(row);
  const bool timed = row.skipped.empty();
  const double time_ms = row.time.median_ms;
  const auto given = [](bool present, const Json& value) { return present ? value : Json(); };
  const Transfers moved = row.transfers.value_or(Transfers{});
  return {{"filter", job.family()},
          {"variant", ran.variant},
          {"block", given(ran.has_launch, ran.block)},
          {"kernel_size", given(ran.kernel_size > 0, ran.kernel_size)},
          {"width", job.problem.size.width},
          {"height", job.problem.size.height},
          {"engine", engine_name(row.engine)},
          {"device", machine.where(row.engine)},
          {"cache", cache_name(benchmark.cache)},
          {"checked", timed && has_reference(job)},
          {"median_ms", given(timed, time_ms)},
          {"spread_ms", given(timed, row.time.spread_ms)},
          {"samples", row.time.samples},
          {"ns_a_pixel", given(timed, job.ns_a_pixel(time_ms))},
          {"gb_s", given(timed, job.gb_s(time_ms))},
          {"copy_share", given(timed && row.engine == benchmark.engine,
                               job.gb_s(time_ms) / benchmark.ceilings.copy_gb_s)},
          {"upload_pageable_ms", given(row.transfers.has_value(), moved.upload_pageable_ms)},
          {"upload_pinned_ms", given(row.transfers.has_value(), moved.upload_pinned_ms)},
          {"download_pageable_ms", given(row.transfers.has_value(), moved.download_pageable_ms)},
          {"download_pinned_ms", given(row.transfers.has_value(), moved.download_pinned_ms)},
          {"cpu_one_thread_ms", given(row.cpu_one.samples > 0, row.cpu_one.median_ms)},
          {"cpu_all_threads_ms", given(row.cpu_all.samples > 0, row.cpu_all.median_ms)},
          {"skipped", given(!timed, row.skipped)},
          {"key", job.key},
          {"source_hash", source_hash(job)},
          {"difference", given(!row.difference.empty(), row.difference)},
          {"unchecked", given(!row.why_unchecked.empty(), row.why_unchecked)}};
}

std::vector<std::string> table_row(const BenchmarkRow& row, const Benchmark& benchmark) {
  const Ran ran(row);
  std::vector<std::string> cells{row.job->family(), ran.variant, ran.block,
                                 ran.kernel_size > 0 ? std::to_string(ran.kernel_size) : ""};
  if (!row.skipped.empty()) {
    cells.emplace_back("skipped");
    return cells;
  }
  const double gb_s = row.job->gb_s(row.time.median_ms);
  const auto time = [](const Summary& of) {
    return of.samples > 0 ? duration_text(of.median_ms) : "";
  };
  cells.insert(
      cells.end(),
      {time(row.time), duration_text(row.time.spread_ms), std::to_string(row.time.samples),
       rounded(gb_s),
       row.engine == benchmark.engine ? percent(gb_s / benchmark.ceilings.copy_gb_s, 0) : "",
       time(row.cpu_one), time(row.cpu_all)});
  return cells;
}

std::string why_no_verdict(const Benchmark& benchmark) {
  const BenchmarkRow& a = benchmark.rows.front();
  const BenchmarkRow& b = benchmark.rows.back();
  const bool are_timed = a.skipped.empty() && b.skipped.empty();
  if (!are_timed && benchmark.engine == EngineKind::Gpu)
    return "one of the two kernels was not timed";
  if (!are_timed)
    return "one of the two kernels was not timed. With no GPU, use `warpglass estimate`";
  if (!why_pair_is_unchecked(a, b).empty()) return "to get one without the check, add --unchecked";
  if (a.engine == EngineKind::Cpu && b.engine == EngineKind::Cpu && share_cpu_loop(*a.job, *b.job))
    return "the CPU runs the same loop for every variant and block. With no GPU, use `warpglass "
           "estimate`";
  return "it takes " + std::to_string(least_pairs) + " samples of each";
}

}  // namespace

std::string benchmark_table(const Benchmark& benchmark, const Machine& machine) {
  std::string text = to_text(benchmark.rows.back().job->problem.size) + " on the " +
                     engine_name(benchmark.engine) + " engine: " + machine.where(benchmark.engine) +
                     "; " + cache_name(benchmark.cache) + " cache; copy rate " +
                     rounded(benchmark.ceilings.copy_gb_s) + " GB/s\n";
  if (benchmark.engine == EngineKind::Gpu) text += "CPU: " + machine.where(EngineKind::Cpu) + "\n";
  std::vector<std::vector<std::string>> rows{{"filter", "variant", "block", "K", "median", "spread",
                                              "samples", "GB/s", "of copy", "CPU 1 thread",
                                              "CPU all"}};
  std::string notes;
  std::optional<Transfers> moved;
  for (const BenchmarkRow& row : benchmark.rows) {
    rows.push_back(table_row(row, benchmark));
    if (row.transfers) moved = row.transfers;
    const Ran ran(row);
    const std::string name =
        ran.variant + (benchmark.rows.size() > 1 && ran.has_launch ? " " + ran.block : "");
    if (!row.skipped.empty()) notes += "skipped " + name + ": " + row.skipped + "\n";
    for (const std::string& note : notes_on_check(row, name)) notes += note + "\n";
  }
  text += "\n" + table_text(rows, 3);
  if (moved) {
    text += "\n" + table_text({{"", "pageable", "pinned"},
                               {"upload", duration_text(moved->upload_pageable_ms),
                                duration_text(moved->upload_pinned_ms)},
                               {"download", duration_text(moved->download_pageable_ms),
                                duration_text(moved->download_pinned_ms)}},
                              1);
  }
  if (benchmark.verdict) notes += "A is the first row: " + benchmark.verdict->text() + "\n";
  if (benchmark.is_paired && !benchmark.verdict)
    notes += "There is no verdict: " + why_no_verdict(benchmark) + ".\n";
  if (benchmark.clock.is_low()) notes += benchmark.clock.warning() + ".\n";
  const auto is_checked = [](const BenchmarkRow& row) { return has_reference(*row.job); };
  if (benchmark.engine == EngineKind::Emulator) return text + "\n" + notes;
  return text + "\n" + notes +
         (std::ranges::all_of(benchmark.rows, is_checked)
              ? "Each result was checked against float64 first."
          : benchmark.rows.size() > 1
              ? "The rows of a kernel file were checked in the emulator."
              : "A kernel file's result is not checked here: warpglass check does that.") +
         " The spread is the range of the middle half of the runs.\n";
}

std::string benchmark_json(const Benchmark& benchmark, const Machine& machine) {
  const bool on_gpu = benchmark.engine == EngineKind::Gpu;
  Json json{{"engine", engine_name(benchmark.engine)},
            {"hardware",
             {{"gpu", on_gpu ? Json(machine.card()->name) : Json()},
              {"cpu", cpu_name()},
              {"cpu_threads", cpu_threads()}}},
            {"copy_gb_s", benchmark.ceilings.copy_gb_s},
            {"gflops", on_gpu ? Json(benchmark.ceilings.gflops) : Json()}};
  for (const BenchmarkRow& row : benchmark.rows) {
    json["results"].push_back(row_json(row, benchmark, machine));
  }
  json["clock_mhz"] = on_gpu ? Json(std::round(benchmark.clock.mhz)) : Json();
  if (benchmark.is_paired) json["verdict"] = nullptr;
  if (const auto& verdict = benchmark.verdict) {
    json["verdict"] = {{"ratio", verdict->ratio},
                       {"low", verdict->low},
                       {"high", verdict->high},
                       {"pairs", verdict->pairs},
                       {"text", verdict->text()}};
  }
  return json_text(json) + "\n";
}

std::string benchmark_csv(const Benchmark& benchmark, const Machine& machine) {
  Json rows = Json::array();
  for (const BenchmarkRow& row : benchmark.rows) rows.push_back(row_json(row, benchmark, machine));
  return csv_text(rows);
}

}  // namespace wg
