// What the panels and the window's loop tell each other.
#pragma once

#include "image/image.hpp"
#include "scene/scene.hpp"

namespace wg {

/// What the window's owner tells the panels of the display.
struct DisplayFacts {
  bool has_queued_input = false;
  std::string why_no_interop;
  double frame_ms = 0;         ///< one frame's work on the UI thread and in OpenGL; a median
  double change_ms = 0;        ///< from a change to the finished canvas; likewise, and 0 before any
  double frames_a_second = 0;  ///< while the user is at work
  std::optional<int> largest_difference;
  Point patch_corner;  ///< of `patch`: the visible pixels, when zoomed in far enough to label them
  Image patch;
};

/// What can be saved alone, for a slide. The picture has its overlays and their legend.
enum class Part { Picture, Panel };

/// What the panels ask of the window's owner.
struct Requests {
  std::string save_result_to;
  Setup save_result_of;  ///< that save waits until this is on show
  std::string save_frame_to;
  std::optional<std::pair<Part, std::string>> save_part_to;
  std::string export_handout_to;
  bool handout_has_answers = true;
  bool quit = false;
};

}  // namespace wg
