#pragma once

#include "ui/canvas/stage.hpp"
#include "ui/shell/arrangement.hpp"

namespace wg {

/// The picture, the controls and the open panels, which the user can resize and drag about.
class Dock {
 public:
  void draw(Workbench& bench, const Box& box, Stage& stage);
  /// Dear ImGui takes a few frames to open, close or raise a window. These are not worth showing.
  bool is_rearranging() const { return unsteady_frames_ > 0; }
  /// For a frame in which one panel has the whole window.
  void skip_frame() { unsteady_frames_ = 0; }

 private:
  struct Tab {
    std::string id;
    const PanelKind* kind = nullptr;  ///< null for the picture and the controls
    std::string first_id;             ///< of the open ones that the layout puts together with it
    bool is_alone = false;            ///< the layout gives it a place of its own
  };

  Arrangement& arrangement_for(const Workbench& bench, WindowLayout layout);
  void list_open_tabs(const Workbench& bench, const DockArea& whole, const DockArea& area,
                      std::vector<Tab>& tabs) const;
  void follow_changes(Workbench& bench, const std::vector<Tab>& tabs, bool is_new);
  void draw_tab(Workbench& bench, const Tab& tab, Stage& stage);

  std::array<Arrangement, 5> arrangements_{Arrangement("explore"), Arrangement("debug"),
                                           Arrangement("tune"), Arrangement("program"),
                                           Arrangement("slide")};
  Arrangement* current_ = nullptr;
  bool shows_one_panel_ = true;                               ///< as the Explore layout does
  std::map<const Arrangement*, std::set<std::string>> open_;  ///< when each was last drawn
  std::vector<std::string> raising_;                          ///< the last wins
  Panel front_ = Panel::None;
  int unsteady_frames_ = 0;
};

}  // namespace wg
