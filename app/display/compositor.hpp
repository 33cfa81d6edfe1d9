#pragma once

#include "display/canvas.hpp"
#include "display/imgui_backend.hpp"

namespace wg {

/// Keeps the window's picture, the canvas under the panels, and repaints only what has changed.
/// Under software OpenGL, filling pixels is nearly all of a frame's cost.
class Compositor {
 public:
  Compositor();

  /// Ends Dear ImGui's frame. False where it looks just like the one before. Either way, the
  /// picture is what `Window::capture` then reads.
  bool paint(const Canvas& canvas, ImGuiBackend& panels, Extent window_size);
  /// Copies the picture to the window, and shows it.
  void present(Window& window);
  /// The window may have new buffers, which OpenGL can take a frame or two to notice.
  void distrust_window() { whole_copies_owed_ = 3; }

 private:
  Surface picture_;
  DirtyTiles dirty_tiles_;
  WindowArea canvas_region_;
  Texel background_ = 0;
  int canvas_draws_ = -1;
  /// Mesa's software renderer copies its back buffer out, and does not swap it.
  bool keeps_back_buffer_;
  WindowArea unshown_;
  int whole_copies_owed_ = 0;
};

}  // namespace wg
