#pragma once

#include "display/canvas_state.hpp"
#include "ui/shell/layout.hpp"

namespace wg {

/// Sets the theme for a window of this size: its colours, and how much larger than designed
/// everything is drawn.
void prepare_theme(const Workbench& bench, float system_scale, ImVec2 window);

/// Takes the keys, and lays out and draws one frame of the panels.
void draw_interface(Workbench& bench, WindowParts& parts, const std::vector<std::string>& keys,
                    std::span<const Keystroke> strokes);

/// These two follow from the frame that `draw_interface` drew last.
RequestedResults requested_results(const Workbench& bench);
CanvasState canvas_state_of(const Workbench& bench);

}  // namespace wg
