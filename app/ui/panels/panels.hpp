// The controls on the left, and the panels that open on the right.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// For the panels with source code in them.
constexpr float code_panel_width = 660;

SidePanels make_side_panels();
// One file each.
std::unique_ptr<SidePanel> make_inspector_panel();
std::unique_ptr<SidePanel> make_source_panel();
std::unique_ptr<SidePanel> make_occupancy_panel();
std::unique_ptr<SidePanel> make_scheduler_panel();
std::unique_ptr<SidePanel> make_timeline_panel();
std::unique_ptr<SidePanel> make_sweep_panel();
std::unique_ptr<SidePanel> make_variants_panel();
std::unique_ptr<SidePanel> make_compare_panel();
std::unique_ptr<SidePanel> make_check_panel();
std::unique_ptr<SidePanel> make_step_panel();
std::unique_ptr<SidePanel> make_limits_panel();

void draw_controls(Workbench& bench);

/// Within the controls. `job` is the latest of the scene's kernel file, if it has had one.
void draw_kernel_controls(Workbench& bench, const Job* job);

/// Within the controls: the generated pictures and their size.
void draw_picture_controls(Workbench& bench);

/// Buttons for the launch that is shown, where the job has several.
void draw_pass_choice(Workbench& bench);
/// Offers of text that was set aside, and the choice where a file has changed on both sides.
void draw_unsaved_kernels(Workbench& bench);

}  // namespace wg
