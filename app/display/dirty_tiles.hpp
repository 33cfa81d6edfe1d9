// Which part of the window a frame of Dear ImGui has changed.
#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry.hpp"

struct ImDrawData;

namespace wg {

/// Framebuffer pixels from the window's top left. `right` and `bottom` lie outside it.
struct WindowArea {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  bool empty() const { return left >= right || top >= bottom; }
  /// Grows to the smallest rectangle round both.
  void include(const WindowArea& other);
  bool operator==(const WindowArea&) const = default;
};

/// Keeps a hash of the triangles that fall on each tile of the window.
class DirtyTiles {
 public:
  /// Covers whatever `frame` draws differently from the frame of the call before.
  WindowArea find(const ImDrawData& frame, Extent window);

 private:
  std::vector<std::uint64_t> tiles_;
  Extent window_{0, 0};
};

}  // namespace wg
