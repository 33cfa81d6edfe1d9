// Pictures of one part of the window, for slides and handouts.
#pragma once

#include "display/window.hpp"
#include "ui/state/workbench.hpp"

namespace wg {

/// For as long as it lives, frames are drawn off screen, where the mouse does not reach and the
/// size is free.
class Camera {
 public:
  /// `draw_frame` returns whether the layout has come to rest. Each picture waits for the scene's
  /// results, but for no longer than `patience_ms` once the kernel's own picture is up.
  Camera(Window& window, Workbench& bench, std::function<bool()> draw_frame, Offscreen frame,
         double patience_ms);
  Camera(const Camera&) = delete;
  ~Camera();

  /// False where the patience ran out.
  bool wait_for_results();
  /// Of the frame drawn last.
  bool shows(Part part) const { return box_of(part).has_value(); }
  /// A panel is as tall as its contents. Throws `std::runtime_error` where the part is not on show.
  Image take(Part part);

 private:
  std::optional<Box> box_of(Part part) const;

  Window& window_;
  Workbench& bench_;
  std::function<bool()> draw_frame_;
  Offscreen frame_;
  double patience_ms_;
  bool had_controls_;
};

/// The window's own layout, with twice the pixels where it has few.
Offscreen slide_frame(const Window& window);

}  // namespace wg
