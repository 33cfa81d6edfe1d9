// Which accesses of a launch happen before which, whatever order the warps run in.
#pragma once

#include <array>

#include "observers/check/fault.hpp"
#include "observers/check/kernel_facts.hpp"

namespace wg::check {

/// Counts the events of a launch that order accesses.
using Time = std::int64_t;

/// One warp at one instruction, between two events that order accesses.
struct Visit {
  const ptx::Instruction* instruction = nullptr;
  Time time = 0;
  std::int64_t block = 0;
  int warp = 0;
  AccessKind kind = AccessKind::Load;
};

enum class Order : std::uint8_t {
  Before,
  Unordered,
  BeforeMissedBarrier,  ///< before a barrier that its thread never came to
};

/// Barriers order a block, and `__syncwarp()` and shuffles the lanes in them. A fence publishes
/// what came before it to every warp that later reads the outcome of an atomic.
class Ordering final : public Observer {
 public:
  Ordering(const PreparedLaunch& launch, const KernelFacts& facts);

  Visit visit_of(const Access& access) const {
    return {access.instruction, warps_[access.warp].now, block_, access.warp, access.kind};
  }
  /// Of one lane's earlier visit, against what a lane of the running block does now.
  Order order(const Visit& earlier, int earlier_lane, int warp, int lane) const;

  Semantics semantics(const Visit& visit) const { return semantics_[visit.instruction->id]; }
  bool has_fences() const { return has_fences_; }
  /// The first barrier of this block that some thread exited before; null for none.
  const ptx::Instruction* missed_barrier() const { return missed_barrier_; }

  unsigned wants() const override { return has_fences_ ? Syncs | Accesses | Stretches : Syncs; }
  void on_block_start(Index3 block) override;
  void on_block_end() override;
  void on_arrival(const Arrival& arrival) override { barrier_ = arrival.instruction; }
  void on_release() override;
  void on_warp_sync(const WarpSync& sync) override;
  void on_exit(int warp, LaneMask lanes) override;
  void on_stretch(const Stretch& stretch) override;
  void on_access(const Access& access) override;

 private:
  using Clock = std::array<Time, warp_size>;
  struct Warp {
    Time now = 0;
    Time synced = 0;  ///< when all its lanes last met
    Time acquired = 0;
    LaneMask exited = 0;
    Clock exit_phase{};  ///< for each lane that has exited, the last barrier that it passed
    /// For each lane, up to when it has heard of each other. Only some lanes meeting needs it.
    std::vector<Clock> heard;
    std::span<const ptx::Instruction> ahead;  ///< of its stretch, not yet searched for fences
  };

  void pass_fences(int warp, const ptx::Instruction* last);
  bool is_published(const Visit& visit) const;

  Dim3 grid_;
  std::span<const Semantics> semantics_;  ///< by instruction
  bool has_fences_ = false;

  Time time_ = 0;
  std::int64_t block_ = 0;
  Time phase_ = 0;  ///< when the block started or last passed a barrier
  std::vector<Warp> warps_;
  const ptx::Instruction* barrier_ = nullptr;
  const ptx::Instruction* missed_barrier_ = nullptr;
  /// Up to when each warp of the launch has been published. Empty without fences.
  std::vector<Time> published_;
};

}  // namespace wg::check
