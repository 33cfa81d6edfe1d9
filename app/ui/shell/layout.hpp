// Where the parts of the window lie.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

void draw_layout(Workbench& bench);

/// Whether the open panel has the window to itself, but for a lesson's text.
inline bool panel_fills_window(const View& view) {
  return view.panel != Panel::None && view.panel_size == PanelSize::Full;
}

}  // namespace wg
