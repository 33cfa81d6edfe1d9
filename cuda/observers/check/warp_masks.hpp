#pragma once

#include "observers/check/fault.hpp"

namespace wg::check {

/// Finds shuffles, votes and `__syncwarp()`s whose mask is not the lanes that make them.
class WarpMasks final : public Observer {
 public:
  explicit WarpMasks(FaultLog& log) : log_(log) {}

  unsigned wants() const override { return WarpSyncs; }
  void on_block_start(Index3 block) override { block_ = block; }
  void on_block_resume(Index3 block) override { block_ = block; }

  void on_warp_sync(const WarpSync& sync) override {
    const LaneMask unnamed = sync.lanes & ~sync.named;
    const LaneMask absent = sync.named & sync.alive & ~sync.lanes;
    if (unnamed == 0 && absent == 0) return;
    const LaneMask at_fault = unnamed != 0 ? unnamed : sync.lanes;
    const std::string& opcode = sync.instruction->opcode;
    const bool has_no_mask = opcode == "wmma" || opcode.ends_with("matrix");
    Fault fault{.cause = unnamed != 0 ? Cause::LaneNotInMask : Cause::MaskNamesAbsentLane,
                .party = {sync.instruction->place, block_, first_thread(sync.warp, at_fault)},
                .other = {{}, block_, absent == 0 ? 0 : first_thread(sync.warp, absent)},
                .mask = sync.named,
                .count = std::popcount(at_fault)};
    if (has_no_mask) fault.text = opcode;
    log_.add(fault);
  }

 private:
  FaultLog& log_;
  Index3 block_;
};

}  // namespace wg::check
