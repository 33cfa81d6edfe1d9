// Controls. Each has an id, by which the status file reports its place, and a tooltip.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "ui/widgets/text.hpp"

namespace wg {

/// A rectangle of the window.
struct Box {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  ImVec2 min() const { return {left, top}; }
  ImVec2 max() const { return {right, bottom}; }
  /// (0, 0) is the top left and (1, 1) the bottom right.
  ImVec2 at(double across, double down) const {
    return {left + static_cast<float>(across) * width(), top + static_cast<float>(down) * height()};
  }
  ImVec2 middle() const { return at(0.5, 0.5); }
  Box inset(float by) const { return {left + by, top + by, right - by, bottom - by}; }
  // Each of these cuts a strip off this box, on whole pixels, and returns the strip.
  Box cut_top(float length) {
    const float edge = std::exchange(top, std::min(top + std::ceil(length), bottom));
    return {left, edge, right, top};
  }
  Box cut_bottom(float length) {
    const float edge = std::exchange(bottom, std::max(bottom - std::ceil(length), top));
    return {left, bottom, right, edge};
  }
  bool hovered() const {
    return ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(min(), max());
  }
};

/// A fixed part of the window, or of the pane that it is in, for as long as it lives.
class Pane {
 public:
  Pane(const char* id, const Box& box, ImGuiWindowFlags flags = 0);
  /// A floating card as high as its contents. `anchor` is as for `draw_text`.
  Pane(const char* id, ImVec2 at, ImVec2 anchor, float width, float most_height);
  Pane(const Pane&) = delete;
  ~Pane();

  /// What the contents so far would need.
  static float used_height();

 private:
  const char* id_;
  bool is_child_ = false;
};

/// Starts a panel's first line. The title is left out where a tab already names the panel.
void panel_title(std::string_view title);

/// Reports the item before under `id`, and gives it its tooltip.
void finish_control(const std::string& id, std::string_view help);

/// Stays on the line where something of this width still fits.
void flow(float width);
float button_width(std::string_view label);
bool button(const std::string& id, std::string_view label, std::string_view help, bool lit = false,
            float width = 0);
/// With no frame until the mouse is on it, as a menu's name has.
bool flat_button(const std::string& id, std::string_view label, std::string_view help,
                 bool is_held = false);
/// A button on the line before, where it fits.
bool next_button(const std::string& id, std::string_view label, std::string_view help,
                 bool lit = false);
/// One line of a list or a menu, with a dim word on the right.
bool list_item(const std::string& id, std::string_view label, std::string_view aside,
               bool selected);

/// A line that a click opens, to show `contents` below it.
void fold(const std::string& id, std::string_view label, std::string_view help,
          const std::function<void()>& contents);

/// The rows of a panel: a name, and the control in a column of its own.
struct Row {
  std::string id;
  std::string label;
  std::string help;
  float spare = 0;        ///< left free on the right
  bool linear = false;    ///< or else a slider with a wide range is logarithmic
  float label_width = 0;  ///< 0 for the usual
};
bool slider(const Row& row, int& value, int min, int max);
bool slider(const Row& row, double& value, double min, double max);
/// A slider on the line before, which `format` names: "block x %d".
bool inline_slider(const std::string& id, const char* format, std::string_view help, int& value,
                   int min, int max, bool is_logarithmic = false);
bool checkbox(const Row& row, bool& value);
/// A value that a click edits; a guessed one is dim.
bool value_button(const Row& row, const std::string& value, bool is_guessed);
/// For a popup, whose keys it takes from the start. True once Enter has set `value` to what was
/// typed.
bool text_field(const Row& row, std::string& value);
/// The index chosen in this frame, if any.
std::optional<int> combo(const Row& row, const std::vector<std::string>& names, int current);

void progress_bar(double share);

}  // namespace wg
