#pragma once

#include "display/window.hpp"

namespace wg {

/// Dear ImGui's context, tied to the window.
class ImGuiBackend {
 public:
  explicit ImGuiBackend(const Window& window);
  ImGuiBackend(const ImGuiBackend&) = delete;
  ~ImGuiBackend();

  void begin_frame(bool fonts_changed);
  /// Draws, and waits until OpenGL has finished, so that the frame can be timed.
  void finish_frame();

 private:
  bool started_ = false;
};

}  // namespace wg
