#pragma once

#include "display/canvas_state.hpp"
#include "display/dirty_tiles.hpp"
#include "display/gl_screen.hpp"

namespace wg {

/// A texture to draw into.
struct Surface {
  GlObject texture = GlObject::texture();
  GlObject framebuffer = GlObject::framebuffer();
  Extent size{0, 0};
  void bind(Extent wanted_size);
};

/// Draws the pictures and the overlays, and keeps what it drew.
class Canvas {
 public:
  explicit Canvas(const GlScreen& screen) : screen_(screen) {}

  /// Draws only where `state` or a picture has changed.
  void update(const CanvasState& state);
  /// Clears the bound framebuffer, and copies in the part of the canvas that lies within `part`.
  void copy_to_window(Extent window_size, const WindowArea& part) const;
  int draws() const { return draws_; }
  const WindowArea& region() const { return region_; }
  Texel background() const { return background_; }
  /// The largest difference in any byte between the two layers, while their difference is shown.
  std::optional<int> largest_difference() const { return largest_difference_; }

 private:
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
  WindowArea region_;  ///< empty while it is out of sight
  Texel background_ = 0;
  int draws_ = 0;
  int revision_ = -1;
  std::optional<int> largest_difference_;
};

}  // namespace wg
