// Plots, which ImPlot draws. Only the type `double` is compiled into it.
#pragma once

#include <implot.h>

#include <span>

#include "ui/widgets/widgets.hpp"

namespace wg {

/// A plot as wide as its pane, for as long as it lives. The mouse neither moves nor zooms it.
class FixedPlot {
 public:
  FixedPlot(const std::string& id, float height, ImPlotFlags flags = 0);
  FixedPlot(const FixedPlot&) = delete;
  ~FixedPlot();

  /// False where it is out of sight. Nothing may then be plotted.
  explicit operator bool() const { return is_open_; }

 private:
  std::string id_;
  UsingFont font_{Font::Small};
  bool is_open_;
};

/// `title` may be null.
void set_up_axis(ImAxis axis, const char* title, double least, double most,
                 ImPlotAxisFlags flags = 0);
void plot_line(std::span<const double> xs, std::span<const double> ys, ImU32 colour);
void plot_point(double x, double y, ImU32 colour, float radius);

/// The values from left to right, over a line at zero; `slots` of them fill the width.
void sparkline(const std::string& id, std::span<const double> values, std::size_t slots,
               float height);

}  // namespace wg
