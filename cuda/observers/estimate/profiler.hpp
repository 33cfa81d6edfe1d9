#pragma once

#include <stop_token>

#include "emulator/emulator.hpp"
#include "model/cost_cache.hpp"
#include "observers/estimate/critical_path.hpp"
#include "observers/estimate/memory_path.hpp"
#include "ptx/loops.hpp"

namespace wg {

/// What a launch moves of one buffer or variable, if L2 starts empty.
struct RegionTraffic {
  const Region* region = nullptr;
  double loaded_bytes = 0;
  double stored_bytes = 0;
  double filled_bytes = 0;  ///< that threads store; less than `stored_bytes` where they leave gaps
};

/// Gathers what blocks ask of a card.
class Profiler final : public Observer {
 public:
  /// `kernel` is the launch's own, before any of its `loops` were cut. A block that has taken
  /// `block_budget` of `work()` is ended through `halt`.
  Profiler(const PreparedLaunch& launch, const CostedKernel& kernel, const Card& card,
           std::span<const ptx::CutLoop> loops, std::int64_t block_budget, std::stop_source halt);

  /// The blocks from here on share another SM.
  void start_sm() { memory_.start_sm(); }
  /// What the blocks so far have cost this process, in units of about one emulated instruction.
  std::int64_t work() const { return work_; }
  /// The machine instructions of each block so far.
  std::span<const double> block_lengths() const { return block_lengths_; }
  /// Some block was ended early, or has a loop that it would never leave.
  bool is_partial() const { return is_partial_; }
  bool has_run(int instruction) const { return visits_[instruction].warps > 0; }
  bool met_fault() const { return met_fault_; }

  /// For the mean block, with cut loops at their full length. `traffic` is for `block_count` such
  /// blocks.
  std::map<Place, Demand> lines(std::int64_t block_count,
                                std::map<int, RegionTraffic>& traffic) const;

  unsigned wants() const override {
    return Accesses | PrivateAccesses | Branches | Syncs | Stretches;
  }
  void on_block_start(Index3 block) override;
  void on_block_end() override { path_.join_warps(); }
  void on_release() override { path_.join_warps(); }
  void on_stretch(const Stretch& stretch) override;
  void on_branch(const Branch& branch) override;
  void on_access(const Access& access) override;
  void on_fault(const RunFault& /*fault*/) override { met_fault_ = true; }

 private:
  struct Visits {
    std::int64_t warps = 0;
    std::int64_t lanes = 0;
    std::int64_t predicated_off = 0;
    const Region* region = nullptr;  ///< the latest in global memory
  };

  CriticalPath::Time reach_global(const Access& access, Demand& demand);
  CriticalPath::Time reach_shared(const Access& access, Demand& demand);
  CriticalPath::Time reach_private(const Access& access, Demand& demand);
  void note_cut(const Access& report);
  Demand demand_of(int id) const;
  bool stays_in_l1(const Region& region) const;

  const PreparedLaunch& launch_;
  const CostedKernel& kernel_;
  const Card& card_;
  std::span<const ptx::CutLoop> loops_;
  std::int64_t block_budget_;
  std::stop_source halt_;
  bool has_local_memory_;

  std::vector<Visits> visits_;  ///< this and the next: by instruction
  std::vector<Demand> demands_;
  std::vector<double> skipped_trips_;  ///< by loop
  std::vector<double> block_lengths_;
  CriticalPath path_;
  MemoryPath memory_;
  CostCache costs_;
  std::int64_t work_ = 0;
  std::int64_t work_limit_ = 0;
  bool is_partial_ = false;
  bool met_fault_ = false;
};

}  // namespace wg
