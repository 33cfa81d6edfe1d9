#pragma once

#include <map>
#include <memory>
#include <set>

#include "scene/scene.hpp"
#include "ui/state/side_panel.hpp"

namespace wg {

/// A row of the table of panels.
struct PanelKind {
  Panel panel;
  const char* id;   ///< names it in the layouts and in the status file
  const char* key;  ///< that opens and closes it; may be empty
  const char* title;
  const char* help;
  std::unique_ptr<SidePanel> (*make)();
};

/// Every panel, and which of them the user has opened, closed or can see.
class PanelSet {
 public:
  explicit PanelSet(std::span<const PanelKind> kinds) : kinds_(kinds) {
    for (const PanelKind& kind : kinds) panels_[kind.panel] = kind.make();
  }

  std::span<const PanelKind> kinds() const { return kinds_; }
  SidePanel* at(Panel panel) const { return panels_.at(panel).get(); }

  /// Whether each is open, where the user has overruled the layout.
  std::map<Panel, bool> chosen;
  /// Those that the last frame drew: open, and not behind another tab.
  std::set<Panel> in_sight;
  /// The next frame brings this one's tab to the front.
  Panel to_raise = Panel::None;
  /// The next frame puts every panel back where the layout has it.
  bool wants_reset = false;

 private:
  std::span<const PanelKind> kinds_;
  std::map<Panel, std::unique_ptr<SidePanel>> panels_;
};

}  // namespace wg
