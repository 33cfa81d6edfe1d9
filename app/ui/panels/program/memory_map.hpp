#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// The host's memory and the device's side by side, with an arrow for the copies between two
/// arrays.
class MemoryMap {
 public:
  /// Call when the run or the launch has changed. `launch` may be null.
  void arrange(const RanProgram& ran, const ChosenLaunch* launch);
  float height() const;
  /// A click chooses an allocation, or goes to a copy's line.
  void draw(Workbench& bench, const RanProgram& ran, const ChosenLaunch* launch) const;

 private:
  /// All copies from one block to another.
  struct Arrow {
    const TimelineEvent* first = nullptr;
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    bool has_fault = false;
  };

  void draw_block(Workbench& bench, const RanProgram& ran, const ChosenLaunch* launch, int block,
                  const Box& box) const;
  void draw_arrow(Workbench& bench, const RanProgram& ran, const Arrow& arrow, const Box& from,
                  const Box& to) const;

  std::array<std::vector<int>, 2> sides_;  ///< the blocks of the host, and those of the device
  std::map<std::pair<int, int>, Arrow> arrows_;
  std::int64_t left_out_ = 0;
};

/// Whether the finding is about that block.
bool is_about_block(const Finding& finding, const MemoryBlock& block);

}  // namespace wg
