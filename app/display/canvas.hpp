#pragma once

#include "display/canvas_state.hpp"
#include "display/gl_screen.hpp"

namespace wg {

/// Draws the pictures and the overlays. It keeps what it drew, so that a frame in which only the
/// panels change costs one copy.
class Canvas {
 public:
  explicit Canvas(const GlScreen& screen) : screen_(screen) {}

  /// Clears the window and draws the canvas into it.
  void draw(const CanvasState& state, Extent window_size);
  /// The largest difference in any byte between the two layers, while their difference is shown.
  std::optional<int> largest_difference() const { return largest_difference_; }

 private:
  /// A texture to draw into.
  struct Surface {
    GlObject texture = GlObject::texture();
    GlObject framebuffer = GlObject::framebuffer();
    Extent size{0, 0};
    void bind(Extent wanted_size);
  };

  void redraw(const CanvasState& state);
  void bind_pictures(GLuint program, bool bound) const;
  void upload_maps(const CanvasState& state);
  void set_overlay_uniforms(const CanvasState& state) const;
  std::optional<int> find_largest_difference();

  const GlScreen& screen_;
  GlObject program_ = GlObject::program("canvas.frag");
  GlObject difference_program_ = GlObject::program("largest_difference.frag");
  GlObject no_vertices_ = GlObject::vertex_array();
  GlObject cells_ = GlObject::texture();
  GlObject runs_ = GlObject::texture();
  GlObject run_buffer_ = GlObject::buffer();
  Surface drawn_;
  Surface maxima_;
  CanvasState state_;
  int revision_ = -1;
  std::optional<int> largest_difference_;
};

}  // namespace wg
