#pragma once

#include "emulator/emulator.hpp"
#include "model/cost_cache.hpp"
#include "observers/counts.hpp"
#include "observers/paused_blocks.hpp"

namespace wg {

/// How many of a warp's lanes take a branch. Over several visits, as in a loop: `Some` if any visit
/// was, or else `All` if any was.
enum class Taking : std::uint8_t { None, Some, All };

/// What one warp did in its block.
struct WarpCounts {
  std::int64_t sectors = 0;  ///< of global loads, stores and atomics
  std::int64_t least_sectors = 0;
  LaneMask storing = 0;
};

struct SiteTable;

/// Counts requests, sectors, wavefronts and branches by site, as the hardware would. The launch
/// must outlive it.
class Counter final : public Observer {
 public:
  enum class Detail : std::uint8_t { EachWarp, TotalsOnly };

  /// With `TotalsOnly` it lets loads be quiet, and `warps` leaves them out.
  explicit Counter(const PreparedLaunch& launch, Detail detail = Detail::EachWarp);

  /// Over every block so far.
  Counts counts() const;
  // These two: of the latest block.
  std::span<const WarpCounts> warps() const { return warps_; }
  Taking taking(int warp, const Site& branch) const;

  unsigned wants() const override { return Accesses | QuietLoads | Branches; }
  void on_block_start(Index3 block) override;
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& /*region*/) override {
    return detail_ == Detail::TotalsOnly ? all_bytes_quiet : 0;
  }
  void on_quiet_loads(const Access& like, std::int64_t count) override;
  void on_branch(const Branch& branch) override;
  void on_block_end() override;
  void on_block_pause() override { paused_.put(block_, warps_, warp_branches_); }
  void on_block_resume(Index3 block) override {
    paused_.take(block_ = block, warps_, warp_branches_);
  }

 private:
  struct AccessTally {
    std::int64_t requests = 0;
    std::int64_t lanes = 0;
    std::int64_t cost = 0;
    std::int64_t least = 0;
    const Region* region = nullptr;
    Index3 first_block;
    /// Of the latest access by a whole warp that had a step. As a rule the next is the same.
    std::array<std::uint64_t, 3> shape{};
    Cost shape_cost;
  };

  /// One warp at one condition, which may take it several jumps to decide.
  struct WarpBranch {
    LaneMask undecided = 0;
    LaneMask taken = 0;
    LaneMask skipped = 0;
    Taking taking = Taking::None;
  };

  [[gnu::noinline]] Cost look_up_cost(const Access& access, unsigned bytes, RequestKind kind);
  Cost cost_at(AccessTally& tally, const Access& access, unsigned bytes, RequestKind kind);
  /// Returns what one such access costs.
  Cost count_access(const Access& access, std::int64_t times);
  static void end_visit(WarpBranch& warp, SiteCounts& counts);

  std::shared_ptr<const SiteTable> table_;
  Detail detail_;
  Dim3 grid_;
  std::int64_t block_threads_;
  std::int64_t blocks_ = 0;
  std::int64_t storing_threads_ = 0;
  std::vector<AccessTally> accesses_;  ///< by place, then action
  std::vector<SiteCounts> branches_;
  std::vector<WarpCounts> warps_;
  std::vector<WarpBranch> warp_branches_;  ///< by place, then warp
  Index3 block_;
  PausedBlocks<std::vector<WarpCounts>, std::vector<WarpBranch>> paused_;
  CostCache costs_;
};

/// The site that an access is counted at.
Site site_of(const Access& access);

}  // namespace wg
