// Which accesses of a launch happen before which, whatever order the warps run in.
#pragma once

#include <unordered_map>

#include "observers/check/async_copies.hpp"
#include "observers/check/fault.hpp"
#include "observers/check/kernel_facts.hpp"
#include "observers/paused_blocks.hpp"

namespace wg::check {

/// One warp at one instruction, between two events that order accesses.
struct Visit {
  const ptx::Instruction* instruction = nullptr;
  std::int64_t block = 0;
  Time time : 48 = 0;  // a history may hold one for every 16 bytes of memory, so they are small
  int warp : 8 = 0;
  AccessKind kind : 8 = AccessKind::Load;
};

enum class Order : std::uint8_t {
  Before,
  Unordered,
  BeforeMissedBarrier,  ///< before a barrier that its thread never came to
  StillCopying,         ///< an asynchronous copy that its thread has not waited for
};

/// Tells apart the 4-byte words of all regions.
inline std::uint64_t word_of(const Region& region, std::uint32_t offset) {
  return static_cast<std::uint64_t>(region.id) << 30 | offset / 4;
}

/// `grid.sync()` orders the grid, a barrier its block or its warps, and `__syncwarp()` its lanes.
/// A fence orders what its thread did and knew of, only by way of an atomic or volatile write that
/// follows: for the threads that then read that address, and only within the scope of all three.
class Ordering final : public Observer {
 public:
  Ordering(const PreparedLaunch& launch, const KernelFacts& facts);

  Visit visit_of(const Access& access) const {
    return {access.instruction, block_.number, block_.warps[access.warp].now, access.warp,
            access.kind};
  }
  /// Of one lane's earlier visit to a `word_of`, against what a lane of the running block does now.
  Order order(const Visit& earlier, int earlier_lane, int warp, int lane, std::uint64_t word) const;
  /// True only if `order` is `Unordered` for every lane of `warp` but the one that made the visit.
  bool is_beside(const Visit& earlier, int warp) const {
    const Warp& own = block_.warps[warp];
    return earlier.block == block_.number && earlier.time >= std::max(block_.phase, grid_phase_) &&
           !has_copies_ && own.threads.empty() &&
           (earlier.warp != warp || (earlier.time >= own.synced && own.lane_clocks.empty()));
  }
  /// True only if each lane of the visit comes before the same lane of `warp`.
  bool is_before_same_lanes(const Visit& earlier, int warp) const {
    return earlier.block == block_.number && !has_copies_ &&
           (earlier.warp == warp ||
            (earlier.time < block_.phase && block_.missed_barrier == nullptr));
  }

  Semantics semantics(const Visit& visit) const { return semantics_[visit.instruction->id]; }
  Semantics semantics(const Access& access) const { return semantics_[access.instruction->id]; }
  bool has_fences() const { return has_fences_; }
  bool has_block_atomics() const { return has_block_atomics_; }
  /// The first barrier of this block that some thread exited before; null for none.
  const ptx::Instruction* missed_barrier() const { return block_.missed_barrier; }
  bool has_pending_copies() const;

  unsigned wants() const override {
    return has_fences_ || has_copies_ ? Syncs | Accesses | Stretches : Syncs;
  }
  void on_block_start(Index3 block) override;
  void on_block_end() override;
  void on_block_pause() override;
  void on_block_resume(Index3 block) override { paused_.take(block, block_); }
  void on_arrival(const Arrival& arrival) override;
  void on_release() override;
  void on_named_release(int barrier) override;
  void on_grid_release() override { grid_phase_ = ++time_; }
  void on_warp_sync(const WarpSync& sync) override;
  void on_exit(int warp, LaneMask lanes) override;
  void on_stretch(const Stretch& stretch) override;
  void on_access(const Access& access) override;

 private:
  using LaneClock = std::array<Time, warp_size>;
  /// By region and offset: what the writes to that address have released.
  using Releases = std::unordered_map<std::uint64_t, VectorClock>;

  enum Scope : std::uint8_t { InBlock, OnDevice, ScopeCount };

  /// These have a time for each `key_of`, and mean the accesses before it.
  struct Clocks {
    VectorClock known;                           ///< to come before what the thread does now
    std::array<VectorClock, ScopeCount> fenced;  ///< what a fence has made ready to be released
    /// By `word_of`: when it last used what an atomic or a volatile load read there.
    VectorClock acquired;

    void join(const Clocks& other);
  };
  struct Thread : Clocks {
    /// Its own accesses before these times are fenced too.
    std::array<Time, ScopeCount> fenced_at{};
  };
  struct Warp {
    Time now = 0;
    Time synced = 0;              ///< when all its lanes last met
    std::vector<Thread> threads;  ///< empty until one has a clock
    LaneMask exited = 0;
    bool exits_together = false;  ///< so that the first lane's `exit_phase` stands for all
    LaneClock exit_phase{};  ///< for each lane that has exited, the last barrier that it passed
    /// A vector clock for each lane, over the lanes. Only a meeting of some lanes needs them.
    std::vector<LaneClock> lane_clocks;
    std::vector<AsyncCopies> copies;  ///< by lane
    /// What is left of its stretch, which has not been searched for fences and waits.
    std::span<const ptx::Instruction> ahead;
    LaneMask lanes = 0;
  };
  struct NamedBarrier {
    Clocks clocks;
    std::uint32_t waiting_warps = 0;  ///< a bit for each
  };
  struct Block {
    std::int64_t number = 0;
    Time phase = 0;  ///< when it started or last passed a barrier
    std::vector<Warp> warps;
    const ptx::Instruction* barrier = nullptr;
    const ptx::Instruction* missed_barrier = nullptr;
    std::map<int, NamedBarrier> named_barriers;
    Releases releases;
  };

  /// For the accesses of one thread, of a whole warp, and of a whole block.
  std::uint64_t key_of(std::int64_t block, std::size_t warp, int lane = warp_size) const {
    return (block * (block_.warps.size() + 1) + warp) * (warp_size + 1) + lane;
  }
  std::uint64_t key_of(std::int64_t block) const { return key_of(block, block_.warps.size()); }
  Order order_in_block(const Visit& earlier, Time time, int earlier_lane, int warp, int lane) const;
  std::vector<Thread>& threads_of(int warp);
  /// Changes the `clock` of these lanes, once for all that have a copy of the same one.
  template <class Change>
  void change(int warp, LaneMask lanes, VectorClock Clocks::* clock, Change change_one);
  VectorClock fenced_by(int warp, LaneMask lanes, Scope scope) const;
  /// What these lanes pass on when they meet others.
  Clocks clocks_of(int warp, LaneMask lanes) const;
  void fence(int warp, bool is_for_block);
  void pass_instructions(int warp, const ptx::Instruction* last);
  void pass_copy_control(Warp& warp, const ptx::Instruction& instruction);
  /// For `lanes`, which all have one address.
  void release_and_acquire(const Access& access, LaneMask lanes, Semantics semantics);

  Dim3 grid_;
  std::span<const Semantics> semantics_;  ///< by instruction
  bool has_fences_;
  bool has_copies_;
  bool has_block_atomics_;

  Time time_ = 0;
  Time grid_phase_ = 0;
  Releases releases_;  ///< to all blocks
  Block block_;
  PausedBlocks<Block> paused_;
};

}  // namespace wg::check
