#pragma once

#include "trace/result_difference.hpp"
#include "ui/widgets/bitmap.hpp"

namespace wg {

/// A wrong result, the expected one and their difference: three pictures, or two plots.
class DifferenceView {
 public:
  /// Takes the full width, and no more than `most_height`.
  void draw(const ResultDifferencePtr& difference, float most_height);

 private:
  /// These two return the cell under the mouse, if any.
  const ResultDifference::Cell* draw_pictures(float most_height);
  const ResultDifference::Cell* draw_plots(float height) const;
  void paint();

  ResultDifferencePtr shown_;
  std::array<Bitmap, 3> pictures_;
};

}  // namespace wg
