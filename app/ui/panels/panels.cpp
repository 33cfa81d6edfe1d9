#include "ui/panels/panels.hpp"

#include "ui/panels/program/program.hpp"
#include "ui/panels/source_margin.hpp"

namespace wg {

float width_for_code(int columns) {
  constexpr int for_numbers = 6;
  return std::ceil(static_cast<float>(columns + for_numbers) * text_size("m", Font::Source).x +
                   CounterMargin::width() + px(36));
}

void draw_panel(Workbench& bench, Panel panel) {
  SidePanel& contents = *bench.panels.at(panel);
  if (bench.scene.setup.has_program()) {
    if (panel == Panel::Sweep || panel == Panel::Variants || panel == Panel::Compare) {
      return paragraph(
          "A program decides its own launches. To vary one, click Try on a picture in the Source "
          "panel.");
    }
    if (!bench.results().shown && contents.needs_a_job())
      return remark(why_no_launch(bench.results().program));
  }
  if (!bench.results().shown && contents.needs_a_job()) return remark("No kernel has run yet.");
  contents.draw(bench);
}

std::span<const PanelKind> panel_kinds() {
  // In the order of the Panels menu.
  static constexpr auto kinds = std::to_array<PanelKind>({
      {Panel::Source, "source", "K", "Source", "The source, with counters", make_source_panel},
      {Panel::Mistakes, "mistakes", "E", "Findings", "Faults, and mistakes to try",
       make_check_panel},
      {Panel::Output, "output", "", "Output", "A program's arguments, input and output",
       make_output_panel},
      {Panel::Calls, "calls", "", "Timeline", "A program's copies and launches", make_calls_panel},
      {Panel::Memory, "allocations", "", "Memory", "A program's host and device memory",
       make_memory_panel},
      {Panel::Step, "step", "J", "Stepper", "Step through a block", make_step_panel},
      {Panel::Inspect, "inspect", "I", "Inspector", "Inspect a pixel's thread",
       make_inspector_panel},
      {Panel::Limits, "limits", "Y", "Limits", "What limits the kernel's time", make_limits_panel},
      {Panel::Occupancy, "occupancy", "O", "Occupancy", "Occupancy and its limit",
       make_occupancy_panel},
      {Panel::Sweep, "sweep", "B", "Blocks", "Time every block shape", make_sweep_panel},
      {Panel::Variants, "race", "R", "Variants", "Time every variant", make_variants_panel},
      {Panel::Compare, "compare", "C", "Compare", "Compare A with B", make_compare_panel},
      {Panel::Timeline, "timeline", "L", "SM timeline", "When each block ran", make_timeline_panel},
      {Panel::Scheduler, "scheduler", "H", "Toy GPU", "A toy GPU, step by step",
       make_scheduler_panel},
  });
  return kinds;
}

}  // namespace wg
