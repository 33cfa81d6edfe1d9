#pragma once

#include <map>
#include <utility>

#include "ui/widgets/fonts.hpp"

namespace wg {

struct Colours {
  ImU32 canvas, panel, raised, hovered, line;
  ImU32 text, dim;
  ImU32 accent, on_accent;
  ImU32 warning;  ///< slow, wasteful or in need of a look
  ImU32 keyword, number;
  ImU32 literal, fault;
  ImU32 builtin;   ///< CUDA's own names in code
  ImU32 estimate;  ///< not measured on this computer: estimated, or recorded
};

/// The look of the current Dear ImGui context, which `theme()` finds through its user data.
class Theme {
 public:
  Theme();
  Theme(const Theme&) = delete;

  /// Call between frames. `source_scale` is for lines of code.
  void prepare(float new_scale, float source_scale, bool light);

  float scale = 0;
  Colours colours{};
  Fonts fonts;
  /// Where each control was drawn in this frame, and the text shown: for the status file.
  std::map<std::string, ImVec4> controls;
  std::string shown_text;
  std::vector<std::string> scrolling;  ///< panes whose contents do not fit
  bool has_moved = false;  ///< a length of this frame differs from the one that it was laid out by

  /// What the mouse is on in this frame.
  struct Hover {
    std::string help;
    std::string word;
    bool operator==(const Hover&) const = default;
  };
  Hover hover;
  Hover resting_on;  ///< in the frames before, and since when
  double resting_since = 0;

 private:
  void apply_style() const;
};

Theme& theme();

inline const Colours& colours() {
  return theme().colours;
}

/// A length of the design, on this screen.
inline float px(float length) {
  return length * theme().scale;
}

/// Keeps a length by which the next frame is laid out. A change asks for that frame.
inline void remember_length(float& kept, float length) {
  theme().has_moved |= std::exchange(kept, length) != length;
}

constexpr ImU32 faded(ImU32 colour, float alpha) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(alpha * 255) << IM_COL32_A_SHIFT;
}

}  // namespace wg
