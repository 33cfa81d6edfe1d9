#include <bit>

#include "core/text.hpp"
#include "scene/fields.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/sweep_view.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

std::string why_unranked(const SweepRow& row) {
  if (!row.skipped.empty()) return row.skipped;
  if (!row.difference.empty()) return row.difference;
  if (row.why_unchecked.empty()) return "not timed yet";
  return "It was not checked for faults, since " + row.why_unchecked + ".";
}

void draw_cell(Workbench& bench, const Box& cell, const SweepRow& row, const SweepRow* fastest) {
  // One that is faster than the winner has yet to pass its check, or has failed it.
  const bool is_ranked = row.time.samples > 0 && row.difference.empty() && fastest != nullptr &&
                         row.time.median_ms >= fastest->time.median_ms;
  const Dim3 block = row.job->plan.block;
  std::string help = to_text(block) + ": " + why_unranked(row);
  if (!is_ranked) {
    fill(cell, colours().raised, px(2));
    const char* mark = !row.skipped.empty() ? "×" : !row.difference.empty() ? "≠" : "";
    draw_text(cell.middle(), mark, Font::Small, colours().dim, {0.5F, 0.5F});
  } else {
    const double ratio = row.time.median_ms / fastest->time.median_ms;
    const ImU32 colour = ramp_colour(std::log2(ratio) / 3);
    fill(cell, colour, px(2));
    draw_text(cell.middle(), fixed(ratio, ratio < 9.95 ? 1 : 0), Font::Small, ink_on(colour),
              {0.5F, 0.5F});
    help = to_text(block) + ": " + time_text(row) + ". " +
           (row.estimate ? row.estimate->reason + ". " : "") +
           (row.why_unchecked.empty() ? "" : why_unranked(row) + " ") + "Click to use it";
  }
  if (block == bench.results().wanted->plan.block) outline(cell, colours().text, 2);
  ImGui::SetCursorScreenPos(cell.min());
  const std::string id = "shape:" + to_text(block);
  if (ImGui::InvisibleButton(id.c_str(),
                             {std::max(cell.width(), 1.0F), std::max(cell.height(), 1.0F)})) {
    bench.scene.setup.block = block;
    choose_variant_of(*row.job, bench.scene.setup);
  }
  finish_control(id, help);
}

void draw_flat_sweep(const SweepResult& result, Dim3 current) {
  std::vector<Bar> rows;
  rows.reserve(result.rows.size());
  for (const SweepRow& row : result.rows) {
    rows.push_back(
        {std::to_string(row.job->plan.block.x), row.time.median_ms,
         row.time.samples > 0 ? time_text(row) : "",
         row.job->plan.block == current ? origin_colour(result, colours().accent) : colours().dim});
  }
  bars(rows, rows.size() <= 6);
}

class SweepPanel final : public SidePanel {
 public:
  void ask(RequestedResults& requested) const override { requested.wants_block_sweep = true; }

  void draw(Workbench& bench) override {
    panel_title("Block shapes");
    const Job& job = *bench.results().wanted;
    if (job.origin.variant == nullptr && job.plan.block_is_fixed)
      return paragraph(job.why_block_is_fixed());
    const SweepResult* result = draw_sweep_header(bench, bench.session.block_sweep(), "sweep");
    if (result == nullptr) return;
    const SweepRow* fastest = fastest_row(*result);
    remark(result->rows.front().job->name() + " at " + to_text(job.problem.size) +
           ". Each figure is a block's time divided by the fastest one's. Block x runs across, and "
           "y down. Click a shape to use it.");
    const auto count = static_cast<float>(sweep_sides.size());
    const bool is_flat = result->rows.front().job->plan.block_dimensions == 1;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float side = std::min(room.x - px(34), std::max(room.y - px(70), px(280))) / count;
    const Box box = reserve(px(18) + (is_flat ? 1 : count) * std::max(side, 1.0F));
    const ImVec2 after = ImGui::GetCursorScreenPos();
    const auto cell_at = [&](Dim3 block) {
      const float left =
          box.left + px(34) + side * static_cast<float>(std::countr_zero(unsigned(block.x)));
      const float top =
          box.top + px(18) + side * static_cast<float>(std::countr_zero(unsigned(block.y)));
      return Box{left, top, left + side, top + side}.inset(px(1));
    };
    for (const int length : sweep_sides) {
      const std::string label = std::to_string(length);
      draw_text({cell_at({length, 1}).middle().x, box.top}, label, Font::Small, colours().dim,
                {0.5F, 0});
      if (is_flat && length > 1) continue;
      draw_text({box.left + px(30), cell_at({1, length}).middle().y}, label, Font::Small,
                colours().dim, {1, 0.5F});
    }
    for (const SweepRow& row : result->rows)
      draw_cell(bench, cell_at(row.job->plan.block), row, fastest);
    ImGui::SetCursorScreenPos(after);
    if (is_flat) draw_flat_sweep(*result, job.plan.block);
    const auto summary = [&](const SweepRow* row) -> std::string {
      if (row == nullptr) return result->finished ? "none" : "…";
      return to_text(row->job->plan.block) + ", " + time_text(*row);
    };
    const auto is_marked = [](const SweepRow& row) {
      return !row.skipped.empty() || !row.difference.empty();
    };
    fact("Fastest", summary(fastest));
    fact("Slowest", summary(slowest_row(*result)));
    if (std::ranges::any_of(result->rows, is_marked))
      remark(
          "With × the kernel has a fault or cannot run, and with ≠ its result changes. Point at "
          "one to see why.");
  }
};

}  // namespace

std::unique_ptr<SidePanel> make_sweep_panel() {
  return std::make_unique<SweepPanel>();
}

}  // namespace wg
