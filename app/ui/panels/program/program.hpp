// The panels and controls for a whole program.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

std::unique_ptr<SidePanel> make_output_panel();
std::unique_ptr<SidePanel> make_calls_panel();
std::unique_ptr<SidePanel> make_memory_panel();

/// A panel that is only for a program.
class ProgramPanel : public SidePanel {
 public:
  bool needs_a_job() const override { return false; }
  bool is_offered(const Workbench& bench) const override { return bench.scene.setup.has_program(); }
};

/// What the Findings panel shows of a program. `chosen` is the finding that has been clicked.
void draw_program_findings(Workbench& bench, int& chosen);
/// What the Controls show of one.
void draw_program_controls(Workbench& bench);

/// The button that stops or runs it, and what it is doing or how it ended.
void draw_run_status(Workbench& bench);
/// Flows along the line. Draws nothing where there is no launch to choose.
void draw_launch_choice(Workbench& bench);
/// Why there is no launch to show; empty where there is one.
std::string why_no_launch(const ProgramResults& program);

/// "512 B" or "3.75 KiB".
std::string size_text(std::int64_t bytes);

// Copies have one colour for each direction, in every panel.
constexpr ImU32 upload_colour = opaque(150, 160, 178);
constexpr ImU32 download_colour = opaque(225, 229, 236);

}  // namespace wg
