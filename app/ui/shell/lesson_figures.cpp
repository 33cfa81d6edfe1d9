#include "ui/shell/lesson_figures.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "measure/recording.hpp"
#include "ui/panels/estimate_view.hpp"
#include "ui/panels/sweep_view.hpp"

namespace wg {
namespace {

using Figures = std::map<std::string, std::string>;

constexpr const char* pending = "…";

// Each of these sets every name that it knows, so that one not yet measured shows as pending.

void add_launch(Figures& figures, const Results& results) {
  const Job* job = results.job();
  const Launch launch = job != nullptr ? job->plan.launches.back() : Launch{};
  const auto add = [&](const char* name, const std::string& value) {
    figures[name] = job != nullptr ? value : pending;
  };
  add("grid", to_text(launch.grid));
  add("block", to_text(launch.block));
  add("threads", grouped(launch.grid.count() * launch.block.count()));
  figures["idle"] = results.idle ? results.idle->text() : pending;
}

void add_counts(Figures& figures, const std::string& side, const LaunchTotals* totals, int branch) {
  const Counts counts = totals != nullptr ? totals->passes.back() : Counts{};
  const SiteCounts loads = counts.total(Action::GlobalLoad);
  const std::optional<Site> site = chosen_branch(counts, branch);
  const SiteCounts taken = site ? counts.sites.at(*site) : SiteCounts{};
  const auto add = [&](const char* name, const std::string& value) {
    figures[side + name] =
        totals == nullptr ? pending : value + (totals->sampled() ? " (sampled)" : "");
  };
  const auto mean = [](double sum, double count) {
    const std::string text = fixed(count > 0 ? sum / count : 0, 1);
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
  };
  const auto cost = [&](Action action) {
    return mean(static_cast<double>(counts.total(action).cost),
                static_cast<double>(counts.total(action).requests));
  };
  const auto per_thread = [&](Action action) {
    return mean(static_cast<double>(counts.total(action).lanes),
                static_cast<double>(counts.threads));
  };
  add("sectors", cost(Action::GlobalLoad));
  add("store-sectors", cost(Action::GlobalStore));
  add("wavefronts", cost(Action::SharedLoad));
  add("lanes", mean(static_cast<double>(loads.lanes), static_cast<double>(loads.requests)));
  add("loads", per_thread(Action::GlobalLoad));
  add("shared-loads", per_thread(Action::SharedLoad));
  add("atomics",
      totals == nullptr
          ? ""
          : grouped(std::llround(totals->total(Action::GlobalAtomic, &SiteCounts::lanes))));
  add("taking", percent(counts.share_of_warps(taken.warps_taking)));
  add("divergent", percent(counts.share_of_warps(taken.warps_divergent)));
}

std::string estimated_mark(const Card& card) {
  return " (" + estimated_label(card) + ")";
}

void add_estimate(Figures& figures, const Results& results) {
  const Estimate* estimate = current_estimate(results);
  const bool is_in = results.estimate && results.estimate->job == results.wanted;
  const std::string missing = is_in ? "(no estimate)" : pending;
  figures["estimate"] = estimate != nullptr ? "about " + duration_text(estimate->time_ms) +
                                                  estimated_mark(*results.card)
                                            : missing;
  figures["reason"] = is_in ? reason_text(results) : pending;
}

/// Replaces the figures that need a kernel's time, where no GPU and no recording has given one.
void use_estimated_time(Figures& figures, const Results& results) {
  const bool chose_cpu = results.wanted && results.wanted->setup.engine == EngineChoice::Cpu;
  if (results.card_is_at_hand || chose_cpu || fitting_recording(results) != nullptr) return;
  const Estimate* estimate = current_estimate(results);
  const Summary cpu = results.times ? results.times->cpu_best() : Summary{};
  figures["time"] = figures["speed-up"] = figures["estimate"];
  if (estimate == nullptr) return;
  figures["speed-up"] = cpu.samples > 0 ? "about " + rounded(cpu.median_ms / estimate->time_ms) +
                                              "x" + estimated_mark(*results.card)
                        : results.times ? pending
                                        : "(no CPU loop)";
}

void add_times(Figures& figures, const Workbench& bench) {
  const Results& results = bench.results();
  const Times live = results.times.value_or(Times{});
  const Times& gpu = results.recorded ? *results.recorded : live;
  const std::string mark = !results.recorded                       ? ""
                           : fitting_recording(results) != nullptr ? " (recorded)"
                                                                   : " (" + recorded_label() + ")";
  const auto time = [](const Summary& of, const std::string& suffix = "") {
    return of.samples > 0 ? duration_text(of.median_ms) + suffix : pending;
  };
  figures["time"] = time(gpu.kernel, gpu.engine == EngineKind::Gpu ? mark : " (cpu engine)");
  figures["cpu"] = time(live.cpu_all);
  figures["cpu-one"] = time(live.cpu_one);
  const Transfers moved = gpu.transfers.value_or(Transfers{});
  const auto add = [&](const char* name, bool known, const std::string& value) {
    figures[name] = known && gpu.transfers ? value + mark
                    : live.complete        ? "(needs a GPU)"
                                           : pending;
  };
  add("copies", true, duration_text(moved.pageable_ms()));
  add("pinned-copies", true, duration_text(moved.pinned_ms()));
  add("pinned-download", true, duration_text(moved.download_pinned_ms));
  const auto add_speed_up = [&](const char* name, double extra_ms) {
    add(name, live.cpu_best().samples > 0,
        rounded(live.cpu_best().median_ms / (gpu.kernel.median_ms + extra_ms)) + "x");
  };
  add_speed_up("speed-up", 0);
  add_speed_up("speed-up-with-copies", moved.pageable_ms());
  add_speed_up("speed-up-pinned", moved.pinned_ms());
  const std::string change = bench.display.change_ms > 0 ? duration_text(bench.display.change_ms)
                                                         : "(drag a slider to time it)";
  figures["to-screen"] = results.shown ? change + " (" + route_name(*results.shown) + ")" : pending;
}

void add_sweeps(Figures& figures, const Workbench& bench) {
  // A sweep that was cancelled, failed or skipped its rows has no figure on its way.
  const auto missing = [](const SweepSlot& slot) {
    return slot.best() != nullptr && !slot.running() ? "(not timed)" : pending;
  };
  const SweepResult* pair = bench.session.comparison().best();
  figures["verdict"] = missing(bench.session.comparison());
  if (pair != nullptr && pair->verdict) {
    const bool on_cpu =
        pair->rows[0].engine == EngineKind::Cpu && pair->rows[1].engine == EngineKind::Cpu;
    figures["verdict"] = pair->verdict->text() +
                         (pair->estimated_for ? ", as " + estimated_label(*pair->estimated_for)
                          : pair->recorded    ? ", as recorded"
                          : on_cpu            ? ", on the cpu engine"
                                              : "");
    if (!pair->rows[1].difference.empty()) figures["verdict"] += ", though the two results differ";
  }
  const bool sweeps = bench.scene.view.panel == Panel::Sweep;
  const SweepSlot& slot = sweeps ? bench.session.block_sweep() : bench.session.variant_sweep();
  const SweepResult* sweep = slot.best();
  const auto add = [&](const char* name, const SweepRow* (*pick)(const SweepResult&)) {
    const SweepRow* row = sweep != nullptr && sweep->finished ? pick(*sweep) : nullptr;
    figures[name] = row == nullptr ? missing(slot)
                                   : (sweeps ? to_text(row->job->plan.block) : row->job->name()) +
                                         (row->estimate ? " at about " : " at ") +
                                         duration_text(row->time.median_ms) +
                                         (row->estimate     ? estimated_mark(*sweep->estimated_for)
                                          : sweep->recorded ? " (recorded)"
                                                            : "");
  };
  add("fastest", fastest_row);
  add("slowest", slowest_row);
}

void add_inspection(Figures& figures, const Inspection* inspection) {
  const bool found = inspection != nullptr && inspection->thread;
  figures["pixel-block"] = found ? place_text(inspection->trace->block) : pending;
  figures["pixel-thread"] = found ? place_text(inspection->thread_index()) : pending;
  const bool is_stored = found && inspection->math.lines.empty() && !inspection->stored.empty();
  figures["pixel-value"] =
      found ? fixed(is_stored ? inspection->stored.front() : inspection->math.value, 3) : pending;
  figures["block-loads"] = found ? grouped(inspection->trace->input_loads) : pending;
  figures["naive-loads"] = found && inspection->baseline_input_loads
                               ? grouped(*inspection->baseline_input_loads)
                               : pending;
}

void add_occupancy(Figures& figures, const std::optional<Residency>& residency) {
  figures["card"] = residency ? residency->card.name : pending;
  figures["resident"] = residency ? std::to_string(residency->occupancy.blocks) : pending;
  figures["occupancy"] = residency ? percent(residency->occupancy.share, 0) : pending;
  figures["limit"] = residency ? residency->occupancy.limited_by() : pending;
  figures["waves"] = residency ? fixed(residency->waves, residency->waves < 1 ? 2 : 1) : pending;
}

void add_program_times(Figures& figures, const RanProgramPtr& ran) {
  const auto add = [&](const char* name, double TimelineTotals::* time_ms) {
    figures[name] =
        ran ? "about " + duration_text(ran->totals.*time_ms) + estimated_mark(*ran->order.card)
            : pending;
  };
  add("time-in-all", &TimelineTotals::whole_ms);
  add("time-of-kernels", &TimelineTotals::kernel_ms);
  add("time-of-copies", &TimelineTotals::copy_ms);
}

Figures all_figures(const Workbench& bench) {
  const Results& results = bench.results();
  Figures figures;
  add_times(figures, bench);
  add_estimate(figures, results);
  use_estimated_time(figures, results);
  add_sweeps(figures, bench);
  add_program_times(figures, results.program.ran);
  if (bench.hides_times()) {
    for (auto& [name, figure] : figures) figure = "(hidden)";
  }
  add_launch(figures, results);
  add_counts(figures, "", results.totals.get(), bench.scene.view.branch);
  add_counts(figures, "a.", results.totals_a.get(), bench.scene.view.branch);
  add_inspection(figures, results.inspection.get());
  add_occupancy(figures, bench.residency());
  const DamageCounts damage = results.check ? results.check->damage : DamageCounts{};
  const bool is_checked =
      results.check || (results.wanted && results.wanted->reference() != nullptr);
  figures["damaged"] = is_checked ? grouped(std::reduce(damage.begin(), damage.end())) : pending;
  // Between two steps, the results are still those of the one before.
  if (!results.is_current) {
    for (auto& [name, figure] : figures) figure = pending;
  }
  return figures;
}

}  // namespace

std::string fill_in_figures(const Workbench& bench, const std::string& words) {
  if (words.find('{') == std::string::npos) return words;
  const Figures figures = all_figures(bench);
  std::string filled;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::size_t end =
        words[at] == '{' ? words.find_first_of("{}", at + 1) : std::string::npos;
    const bool closed = end != std::string::npos && words[end] == '}';
    const auto figure = closed ? figures.find(words.substr(at + 1, end - at - 1)) : figures.end();
    filled += figure != figures.end() ? figure->second : std::string{words[at]};
    if (figure != figures.end()) at = end;
  }
  if (words.front() == '{' && filled.starts_with("no ")) filled.front() = 'N';
  return filled;
}

bool quotes_estimate(const Step& step) {
  const std::string words = step.text + step.question + step.answer;
  return std::ranges::any_of(
      std::array{"{time}", "{speed-up}", "{estimate}", "{reason}"},
      [&](const char* name) { return words.find(name) != std::string::npos; });
}

bool quotes_counts(const Step& step) {
  Figures figures;
  add_counts(figures, "", nullptr, 0);
  const std::string words = step.text + step.question + step.answer;
  return std::ranges::any_of(
      figures, [&](const auto& each) { return words.find(each.first + "}") != std::string::npos; });
}

}  // namespace wg
