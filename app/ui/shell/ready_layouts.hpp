// Which panels each layout opens, and where.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

// The layouts name these two as they name the panels.
constexpr const char* picture_id = "picture";
constexpr const char* controls_id = "controls-panel";
/// Stands for every panel that the layout does not name. Those start closed.
constexpr const char* other_panels = "*";

/// A part of the window: either a set of tabs, or smaller parts in a row or a column.
struct DockArea {
  float size = 1;  ///< in proportion to its neighbours'
  std::vector<std::string> tabs;
  std::vector<DockArea> parts;
  bool is_column = false;
};

/// For a window of this width.
DockArea ready_layout(const Workbench& bench, WindowLayout layout, float width);

}  // namespace wg
