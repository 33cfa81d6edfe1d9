// The picture, and what lies on and under it. A part that takes no box fills its pane.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// `room` is the part of `box` that a fitted picture may use.
void draw_canvas(Workbench& bench, const Box& box, const Box& room);
void draw_canvas_marks(const Workbench& bench);
/// The inspected thread's warp and block, and the pixels that it or its block reads.
void draw_inspection_marks(const Workbench& bench, const Inspection& inspection);
bool has_legend(const Workbench& bench);
void draw_legend(Workbench& bench);
void draw_timing(Workbench& bench, bool brief);
void draw_messages(Workbench& bench, const Box& canvas);

/// Outlines the pixels that the array strip shows.
void draw_array_marks(const Workbench& bench);

// Within the legend.
void draw_array_strip(Workbench& bench);
bool has_result_legend(const Workbench& bench);
void draw_result_legend(Workbench& bench);
void legend_title(std::string_view words, ImU32 colour = 0);
/// Flows along the line, or takes lines of its own.
void legend_phrase(const std::string& words, ImU32 colour = 0);

}  // namespace wg
