#pragma once

#include "session/memory_views.hpp"
#include "ui/state/workbench.hpp"
#include "ui/widgets/bitmap.hpp"

namespace wg {

/// One allocation before and after a launch, as a picture, a heat map or a plot.
class AllocationView {
 public:
  /// Fills the rest of the pane with the launch's `shown_block`.
  void draw(Workbench& bench, const ChosenLaunch& launch);

 private:
  /// What one frame shows.
  struct Subject {
    const ChosenLaunch& launch;
    std::string label;
    std::vector<const Finding*> faults;
  };

  void update(const ChosenLaunch& launch, const MemoryFormat& format);
  void draw_format(Workbench& bench, const std::string& label, MemoryFormat format) const;
  void draw_caption(const Subject& subject) const;
  // These two return the element that the mouse is on.
  std::optional<std::int64_t> draw_grid(const Subject& subject, int moment, const Box& room);
  std::optional<std::int64_t> draw_plot(const Subject& subject, int moment, const Box& room) const;
  std::int64_t element_count() const;

  std::array<SnapshotPtr, 2> snapshots_;
  Buffer form_;
  MemoryDrawing drawing_ = MemoryDrawing::Auto;
  MemoryImages images_;
  std::array<Bitmap, 2> pictures_;
};

}  // namespace wg
