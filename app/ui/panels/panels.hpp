// The controls and the dockable panels.
//
// To add a panel: derive from `SidePanel`, give it a `Panel` value and its name in
// scene/fields.cpp, and add a row to the table in panels.cpp. That gives it a tab, a key and a line
// in the menu. To have a layout open it, put its id into shell/ready_layouts.cpp.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// For the panels with source code in them.
constexpr float code_panel_width = 660;
constexpr int edited_columns = 80;
constexpr int taught_columns = 64;  ///< the built-in kernels are no wider
/// What a panel needs for lines of that many letters, with their numbers and counters.
float width_for_code(int columns);

std::span<const PanelKind> panel_kinds();
/// Fills the current pane, with a note where the panel has nothing to show yet.
void draw_panel(Workbench& bench, Panel panel);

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
