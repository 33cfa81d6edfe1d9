#include "ui/panels/sweep_view.hpp"

#include "core/text.hpp"
#include "measure/recording.hpp"
#include "ui/panels/estimate_view.hpp"

namespace wg {
namespace {

std::string provenance(const Workbench& bench, const SweepResult& result) {
  if (result.recorded) return recorded_label() + ", and not measured here";
  const Machine& machine = *bench.session.machine();
  const auto where = [&](const SweepRow& row) {
    return machine.where(machine.engine_for(*row.job));
  };
  const std::string first = where(result.rows.front());
  const std::string last = where(result.rows.back());
  return "measured on " + first + (last == first ? "" : " and on " + last);
}

}  // namespace

ImU32 origin_colour(const SweepResult& result, ImU32 live) {
  return result.estimated_for || result.recorded ? colours().estimate : live;
}

std::string time_text(const SweepRow& row) {
  return row.estimate ? estimate_text(row.time.median_ms) : duration_text(row.time.median_ms);
}

void draw_provenance(const Workbench& bench, const SweepResult& result) {
  if (result.estimated_for) return draw_estimate_label(*result.estimated_for);
  paragraph("Times: " + provenance(bench, result), Font::Small,
            origin_colour(result, colours().dim));
}

void draw_sweep_progress(const Workbench& bench, SweepSlot& slot, const std::string& id) {
  const SweepResult* result = slot.measured() != nullptr ? slot.measured() : slot.best();
  if (result == nullptr || result->recorded) return;
  if (!slot.running()) {
    if (result->estimated_for
            ? !result->finished && next_button(id + "-again", "Start again", "Estimate all rows")
            : next_button(id + "-again", "Measure again", "Take new samples"))
      slot.restart();
    if (!result->failure.empty()) paragraph(result->failure, Font::Body, colours().warning);
    return;
  }
  if (next_button(id + "-cancel",
                  bench.mode.paused && !result->estimated_for ? "Cancel (paused)" : "Cancel",
                  "Stop, and keep the times so far"))
    slot.cancel();
  flow(px(40));
  progress_bar(result->progress);
}

const SweepResult* draw_sweep_header(Workbench& bench, SweepSlot& slot, const std::string& id) {
  draw_sweep_progress(bench, slot, id);
  if (!bench.results().card_is_at_hand) draw_card_choice(bench);
  const SweepResult* result = slot.best();
  if (result == nullptr && slot.running()) {
    remark("Preparing…");
  } else if (result == nullptr && !slot.failure().empty()) {
    paragraph(slot.failure(), Font::Body, colours().warning);
  } else if (result == nullptr) {
    paragraph("There are no times to show.", Font::Body, colours().dim);
  } else if (bench.hides_times()) {
    paragraph("Hidden until the answer is revealed.", Font::Body, colours().dim);
    return nullptr;
  } else {
    draw_provenance(bench, *result);
  }
  return result;
}

}  // namespace wg
