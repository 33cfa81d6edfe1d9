#pragma once

#include "ui/shell/dock.hpp"

namespace wg {

/// Where the parts of the window lie: the bar and the cards along its edges, and the dock between.
class WindowParts {
 public:
  void draw(Workbench& bench);
  bool is_rearranging() const { return dock_.is_rearranging(); }

 private:
  Strip toolbar_{"toolbar"};
  Strip lesson_{"lesson"};
  Strip exercise_{"exercise"};
  Strip way_back_{"way-back"};
  Stage stage_;
  Dock dock_;
  Panel maximised_ = Panel::None;  ///< in the frame before
};

}  // namespace wg
