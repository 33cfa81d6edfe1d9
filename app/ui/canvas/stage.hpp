#pragma once

#include "ui/panels/difference_view.hpp"
#include "ui/state/workbench.hpp"
#include "ui/widgets/strip.hpp"

namespace wg {

/// The picture, with its legend below it and the timing over it.
class Stage {
 public:
  /// Where `is_main` is false, a small picture goes without the timing.
  void draw(Workbench& bench, Box box, bool is_main);
  /// For a frame that may not show the picture.
  static void hide(Workbench& bench);

 private:
  Strip legend_{"legend"};
  Strip comparison_{"difference"};
  DifferenceView difference_;
  float timing_height_ = 0;  ///< in the frame before
};

}  // namespace wg
