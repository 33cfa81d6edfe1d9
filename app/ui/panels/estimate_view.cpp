#include "ui/panels/estimate_view.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "measure/recording.hpp"
#include "model/cards.hpp"
#include "ui/state/files.hpp"

namespace wg {

const Estimate* current_estimate(const Results& results) {
  const SweepRow* row = results.estimate.get();
  return row != nullptr && row->job == results.wanted ? row->estimate.get() : nullptr;
}

const SweepRow* row_to_tune_by(const Results& results) {
  return (results.large_estimate ? results.large_estimate : results.estimate).get();
}

void draw_sizes(const Results& results) {
  const SweepRow* row = row_to_tune_by(results);
  if (row == nullptr || !row->estimate || row->job->origin.kind != Origin::Kind::UsersFile) return;
  const std::string own = to_text(results.estimate->job->problem.size);
  const Checked* checked = results.check.get();
  const std::string other =
      checked != nullptr && checked->other_size ? to_text(*checked->other_size) : "";
  fact("Estimated at", to_text(row->job->problem.size),
       results.large_estimate
           ? "A small picture is quick to check, but launching takes most of its time. At " + own +
                 " the estimate is " + estimate_text(results.estimate->estimate->time_ms)
           : "The size of the picture on show");
  fact("Checked at",
       checked == nullptr  ? "…"
       : other.empty()     ? own
       : checked->is_whole ? other + ", " + own
                           : other,
       "The emulator looks for faults at these sizes");
}

std::optional<double> measured_on_gpu_ms(const Results& results) {
  const std::optional<Times>& times = results.times;
  const bool is_in = times && times->engine == EngineKind::Gpu && times->kernel.samples > 0 &&
                     results.job() == results.wanted.get();
  return is_in ? std::optional(times->kernel.median_ms) : std::nullopt;
}

const Times* fitting_recording(const Results& results) {
  return results.recorded && is_recorded_on(*results.card) ? &*results.recorded : nullptr;
}

std::string reason_text(const Results& results) {
  const SweepRow* row = row_to_tune_by(results);
  if (row == nullptr) return {};
  if (!row->estimate) return "There is no estimate: " + row->skipped;
  const Estimate& estimate = *row->estimate;
  const Times* recorded = fitting_recording(results);
  const std::optional<double> timed_ms =
      recorded != nullptr ? recorded->kernel.median_ms : measured_on_gpu_ms(results);
  if (row->job.get() != results.job() || !timed_ms || !disagrees(estimate, *timed_ms))
    return estimate.reason;
  return "The estimate of " + duration_text(estimate.time_ms) + " is far from the " +
         (recorded != nullptr ? "recorded" : "measured") +
         " time, so warpglass cannot say what limits this kernel";
}

void draw_estimate_label(const Card& card) {
  paragraph("Not measured: " + estimated_label(card) +
                (card.origin == RateOrigin::Measured    ? ""
                 : card.origin == RateOrigin::Published ? ", from published figures"
                                                        : ", from another card's rates"),
            Font::Small, colours().estimate);
  tooltip(
      "The emulator ran a sample of the blocks, and a model gave the time. The card's rates are " +
      origin_text(card));
}

void draw_reason(Workbench& bench, Font font) {
  const Results& results = bench.results();
  const std::string reason = reason_text(results);
  if (reason.empty()) return;
  // The one before stays, dimmed, so that what is below it does not jump.
  paragraph(reason, font, current_estimate(results) != nullptr ? colours().text : colours().dim);
  finish_control("reason", "This comes from the estimate. Click to open the Limits panel");
  if (ImGui::IsItemClicked()) bench.show_panel(Panel::Limits);
}

void draw_card_choice(Workbench& bench) {
  std::vector<std::string> names = names_of(known_cards());
  const int known = static_cast<int>(names.size());
  const std::string& chosen = bench.scene.card.empty() ? bench.settings.card : bench.scene.card;
  const std::string& name = bench.card().name;
  if (is_card_path(chosen)) names.push_back(std::filesystem::path(chosen).filename().string());
  const auto current = is_card_path(chosen)
                           ? known
                           : static_cast<int>(std::ranges::find(names, name) - names.begin());
  names.emplace_back("Open a card file…");
  const auto index = combo({"card", "Card", "The GPU to estimate for"}, names, current);
  if (index && *index < known) pick_card(bench, names[*index]);
  if (index == std::ssize(names) - 1) start_dialog(bench, FileDialog::Aim::Open);
}

}  // namespace wg
