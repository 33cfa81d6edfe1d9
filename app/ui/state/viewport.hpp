#pragma once

#include <algorithm>
#include <cmath>

#include "scene/scene.hpp"
#include "ui/widgets/widgets.hpp"

namespace wg {

/// How the image lies on the canvas in this frame. Lengths are the window's units.
struct Viewport {
  Box box;
  double zoom = 1;  ///< units an image pixel
  double left = 0;  ///< the image position at the box's top left
  double top = 0;
  double zoom_unit = 1;          ///< the zoom for a `View::zoom` of 1
  double density = 1;            ///< framebuffer pixels a unit
  std::optional<Point> hovered;  ///< the pixel under the mouse

  /// Places the image as `view` says; with no zoom there, all of `span` within `room`.
  void place(const View& view, Extent span, const Box& room);
  /// Sets `view` to `new_zoom`, with the image position under `anchor` staying there.
  void zoom_about(View& view, ImVec2 anchor, double new_zoom) const;

  ImVec2 to_screen(double x, double y) const {
    return {box.left + static_cast<float>((x - left) * zoom),
            box.top + static_cast<float>((y - top) * zoom)};
  }
  /// Of the pixels from `first` to `last`.
  Box cover(Point first, Point last) const {
    const ImVec2 min = to_screen(first.x, first.y);
    const ImVec2 max = to_screen(last.x + 1, last.y + 1);
    return {min.x, min.y, max.x, max.y};
  }
  Point pixel_at(ImVec2 position) const {
    return {static_cast<int>(std::floor(left + (position.x - box.left) / zoom)),
            static_cast<int>(std::floor(top + (position.y - box.top) / zoom))};
  }

  /// A thin line's width in framebuffer pixels.
  float line_pixels() const {
    return std::max(1.0F, std::round(px(0.9F) * static_cast<float>(density)));
  }
  bool shows_warps() const { return zoom >= px(4); }
  bool shows_threads() const { return zoom >= px(14); }
  bool shows_values() const { return zoom >= px(46); }
};

}  // namespace wg
