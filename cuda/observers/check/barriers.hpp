#pragma once

#include <array>

#include "observers/check/fault.hpp"
#include "observers/check/loops.hpp"
#include "observers/check/screening.hpp"
#include "observers/paused_blocks.hpp"

namespace wg::check {

/// Finds a block's threads at different barriers, and threads that never come to one.
class Barriers final : public Observer {
 public:
  /// `loops` are those whose turns must be the same in all threads at a barrier.
  Barriers(const PreparedLaunch& launch, std::span<const Loop> loops, FaultLog& log);

  /// Notes no paths in a block if no block before it has lost threads before a barrier.
  void screen(Screening& screening) { screening_ = &screening; }

  unsigned wants() const override {
    return Arrivals | Releases | (follows_paths_ && !is_screened_ ? Branches | Accesses : 0) |
           (loops_.empty() ? 0U : Stretches);
  }
  void on_block_start(Index3 block) override;
  void on_block_pause() override { paused_.put(block_, warps_, first_, first_turns_); }
  void on_block_resume(Index3 block) override {
    paused_.take(block_ = block, warps_, first_, first_turns_);
  }
  void on_stretch(const Stretch& stretch) override;
  void on_arrival(const Arrival& arrival) override;
  void on_release() override;
  void on_exit(int warp, LaneMask lanes) override { warps_[warp].leaving |= lanes; }
  void on_branch(const Branch& branch) override {
    note(branch.instruction, branch.warp, branch.lanes);
  }
  void on_access(const Access& access) override {
    note(access.instruction, access.warp, access.lanes);
  }

 private:
  /// Of one warp in one loop.
  struct Turns {
    LaneMask inside = 0;
    std::array<std::uint32_t, warp_size> counts{};  ///< 0 for a lane that is outside
  };
  struct Warp {
    std::vector<Turns> turns;  ///< by loop
    LaneMask leaving = 0;      ///< that have exited since the last barrier
    /// Each lane's latest branch or access, but for the lanes of `newest`.
    std::array<const ptx::Instruction*, warp_size> latest{};
    const ptx::Instruction* newest = nullptr;
    LaneMask newest_lanes = 0;
  };

  void note(const ptx::Instruction* instruction, int warp, LaneMask lanes);
  /// Whether `instruction` can follow `barrier`, with no way back to it.
  bool is_past(const ptx::Instruction* barrier, const ptx::Instruction* instruction);
  Party party_of(const Arrival& arrival) const;
  void compare_turns(const Arrival& arrival);

  std::vector<const ptx::Function*> functions_;
  std::span<const Loop> loops_;
  FaultLog& log_;
  /// The optimiser joins the tails of an early return and of the rest, so only the build as written
  /// tells a thread that returns from one that goes round a barrier.
  bool follows_paths_;
  Screening* screening_ = nullptr;
  bool has_had_block_ = false;
  bool has_lost_threads_ = false;
  bool is_screened_ = false;  ///< the running block
  Index3 block_;
  std::vector<Warp> warps_;
  std::optional<Arrival> first_;            ///< since the last release
  std::vector<std::uint32_t> first_turns_;  ///< of its first lane, by loop
  std::map<std::pair<int, int>, bool> is_past_;
  PausedBlocks<std::vector<Warp>, std::optional<Arrival>, std::vector<std::uint32_t>> paused_;
};

}  // namespace wg::check
