#pragma once

#include "ui/shell/ready_layouts.hpp"

namespace wg {

/// One layout as a tree of Dear ImGui's dock nodes. It keeps what the user has dragged.
class Arrangement {
 public:
  explicit Arrangement(std::string name) : name_(std::move(name)) {}

  /// Fills the rest of the current window with the nodes of `layout`. True where they are new.
  bool place(const DockArea& layout, ImGuiDockNodeFlags flags);
  void reset() { shape_.clear(); }

  /// Dear ImGui's name for the window of the panel `id`.
  std::string window_name(const std::string& id, const std::string& title = "") const {
    return title + "###" + name_ + "/" + id;
  }
  /// The node in which that panel opens.
  ImGuiID home_of(const std::string& id);
  /// Whether the user has dragged it to another place.
  bool is_moved(const std::string& id) const;

 private:
  /// The border between two nodes. A share is that of the first.
  struct Split {
    ImGuiID first = 0;
    ImGuiID second = 0;
    float wanted_share = 0;
    std::map<float, float> dragged_to;  ///< by the share that the layout wanted then
  };

  void build(const DockArea& area, ImGuiID node);
  void resize(const DockArea& area, std::size_t& next_split);
  ImGuiID listed_home(const std::string& id) const;

  std::string name_;
  std::string shape_;  ///< of the layout that was built, without its sizes
  std::vector<Split> splits_;
  std::map<std::string, ImGuiID> homes_;
};

}  // namespace wg
