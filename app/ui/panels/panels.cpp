#include "ui/panels/panels.hpp"

namespace wg {

SidePanels make_side_panels() {
  SidePanels panels;
  panels[Panel::Inspect] = make_inspector_panel();
  panels[Panel::Source] = make_source_panel();
  panels[Panel::Occupancy] = make_occupancy_panel();
  panels[Panel::Scheduler] = make_scheduler_panel();
  panels[Panel::Timeline] = make_timeline_panel();
  panels[Panel::Sweep] = make_sweep_panel();
  panels[Panel::Variants] = make_variants_panel();
  panels[Panel::Compare] = make_compare_panel();
  panels[Panel::Mistakes] = make_check_panel();
  panels[Panel::Step] = make_step_panel();
  panels[Panel::Limits] = make_limits_panel();
  return panels;
}

}  // namespace wg
