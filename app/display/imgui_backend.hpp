#pragma once

#include "display/dirty_tiles.hpp"
#include "display/window.hpp"

namespace wg {

/// Dear ImGui's context, tied to the window.
class ImGuiBackend {
 public:
  explicit ImGuiBackend(const Window& window);
  ImGuiBackend(const ImGuiBackend&) = delete;
  ~ImGuiBackend();

  void begin_frame();
  const ImDrawData& end_frame();
  /// Draws that frame within `part` of the bound framebuffer, once.
  void draw(const WindowArea& part);
  /// Dear ImGui takes quick keys and clicks one per frame.
  static bool has_queued_input();

 private:
  const Window& window_;
};

}  // namespace wg
