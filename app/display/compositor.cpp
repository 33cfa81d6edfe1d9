#include "display/compositor.hpp"

namespace wg {

Compositor::Compositor() : keeps_back_buffer_(gl_renderer().starts_with("llvmpipe")) {}

bool Compositor::paint(const Canvas& canvas, ImGuiBackend& panels, Extent window_size) {
  WindowArea dirty = dirty_tiles_.find(panels.end_frame(), window_size);
  if (std::exchange(canvas_draws_, canvas.draws()) != canvas.draws())
    dirty.include(canvas.region());
  if (canvas_region_ != canvas.region() || background_ != canvas.background())
    dirty = {0, 0, window_size.width, window_size.height};
  canvas_region_ = canvas.region();
  background_ = canvas.background();
  if (window_size.area() == 0) return false;
  if (picture_.size != window_size) distrust_window();
  picture_.bind(window_size);
  if (dirty.empty()) return false;
  unshown_.include(dirty);

  WG_GL(glEnable(GL_SCISSOR_TEST));
  WG_GL(glScissor(dirty.left, window_size.height - dirty.bottom, dirty.right - dirty.left,
                  dirty.bottom - dirty.top));
  canvas.copy_to_window(window_size, dirty);
  WG_GL(glDisable(GL_SCISSOR_TEST));
  picture_.bind(window_size);
  panels.draw(dirty);
  WG_GL(glFinish());  // so that the caller can time it
  return true;
}

void Compositor::present(Window& window) {
  const auto [width, height] = picture_.size;
  if (width == 0) return;
  WG_GL(glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0));
  WindowArea part = std::exchange(unshown_, {});
  if (!keeps_back_buffer_ || whole_copies_owed_ > 0) part = {0, 0, width, height};
  whole_copies_owed_ = std::max(whole_copies_owed_ - 1, 0);
  const int low = height - part.bottom;
  const int high = height - part.top;
  WG_GL(glBlitFramebuffer(part.left, low, part.right, high, part.left, low, part.right, high,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST));
  window.present();
}

}  // namespace wg
