#pragma once

#include "emulator/run/scheduler.hpp"
#include "emulator/zeroed_bytes.hpp"

namespace wg::emu {

/// The registers and the shared and local memory of one block, which can pause and go on.
///
/// In `grid.sync()`, each block adds to a word of the driver's workspace, and then polls until its
/// top bit flips. Here each block has a word of its own, and whoever runs the blocks flips them.
class Block {
 public:
  explicit Block(const LaunchState& launch);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  /// Where it returns `Waiting`, the observer has heard that the block pauses.
  Outcome start(Index3 index, Observer& observer, const std::stop_token& stop);
  Outcome resume(const std::stop_token& stop, std::int64_t patience = 0);
  /// Ends a paused block. With a `deadlock`, that is its fault.
  void give_up(const std::string& deadlock = "");

  bool has_progressed() const { return scheduler_.has_progressed(); }
  std::int64_t instructions() const { return scheduler_.work().instructions; }
  bool is_at_grid_barrier() const { return (workspace_[1] & ~flip_bit) != 0; }
  void pass_grid_barrier() { workspace_[1] = ~workspace_[1] & flip_bit; }

 private:
  static constexpr std::uint32_t flip_bit = 1U << 31;

  void place(Area area, const std::vector<PlacedRegion>& regions, std::byte* memory,
             std::size_t lane_stride);
  void start_warp(Warp& warp) const;
  Outcome run(const std::stop_token& stop, std::int64_t patience);
  void end();

  const Code& code_;
  std::int64_t threads_;
  std::vector<Warp> warps_;
  ZeroedBytes frames_;
  ZeroedBytes shared_;
  ZeroedBytes local_;
  std::array<std::uint32_t, 2> workspace_{};
  bool is_fresh_ = true;
  bool has_completed_ = true;  ///< the latest block, so that no lanes are left anywhere
  std::vector<std::pair<Slot, int>> block_indices_;  ///< each with its axis
  BlockState state_;
  Scheduler scheduler_;
};

}  // namespace wg::emu
