#pragma once

#include <functional>

#include "ui/widgets/widgets.hpp"

namespace wg {

/// A pane across the top or the bottom of a box, as high as its contents were in the frame before.
class Strip {
 public:
  explicit Strip(const char* id) : id_(id) {}

  /// Each takes its room from `rest`.
  void draw_above(Box& rest, const std::function<void()>& contents) {
    draw(rest.cut_top(height_), contents);
  }
  void draw_below(Box& rest, float most_share, const std::function<void()>& contents) {
    draw(rest.cut_bottom(std::min(height_, most_share * rest.height())), contents);
  }

 private:
  void draw(const Box& box, const std::function<void()>& contents) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{px(12), px(6)});
    const bool fits = height_ <= box.height() + 1;
    const Pane pane(id_, box,
                    fits ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse : 0);
    ImGui::PopStyleVar();
    contents();
    remember_length(height_, Pane::used_height());
  }

  const char* id_;
  float height_ = 1;
};

}  // namespace wg
