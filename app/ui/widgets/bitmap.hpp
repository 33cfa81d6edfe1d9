#pragma once

#include <span>

#include "core/geometry.hpp"
#include "ui/widgets/widgets.hpp"

namespace wg {

/// A small picture within a panel. Its pixels are kept in Dear ImGui's atlas, beside the letters.
class Bitmap {
 public:
  Bitmap() = default;
  Bitmap(const Bitmap&) = delete;
  ~Bitmap() { release(); }

  void set(Extent size, std::vector<Texel> pixels);
  /// Fills `box`, with sharp edges between the pixels.
  void draw(const Box& box);

 private:
  void release();

  Extent size_{0, 0};
  std::vector<Texel> pixels_;
  int magnification_ = 0;  ///< of the copy in the atlas
  ImFontAtlasRectId place_ = ImFontAtlasRectId_Invalid;
};

/// The largest box of the shape of `size` at the top left of `room`.
Box fitted_box(Extent size, const Box& room);

}  // namespace wg
