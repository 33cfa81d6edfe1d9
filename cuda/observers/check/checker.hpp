#pragma once

#include "observers/check/barriers.hpp"
#include "observers/check/bounds.hpp"
#include "observers/check/local_pointers.hpp"
#include "observers/check/races.hpp"
#include "observers/check/unset_memory.hpp"
#include "observers/check/warp_masks.hpp"

namespace wg::check {

/// Every observer that finds faults, for one launch or for some of its blocks.
class Checker {
 public:
  /// For the whole of a launch, it also finds and notes which bytes of global memory are written.
  explicit Checker(const PreparedLaunch& launch, bool hears_every_store = false);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  /// Checks each block by itself. What it finds holds only if `overlap` finds nothing.
  void keep_blocks_apart(BlockOverlap& overlap);
  /// After that. What it finds then holds only if `screening` has not failed.
  void screen(Screening& screening);
  /// For an `ObserverList`, in this order.
  std::vector<Observer*> observers();

  FaultLog& log() { return log_; }
  Races& races() { return races_; }
  const Suspects& suspects() const { return suspects_.lanes; }
  /// Those of the log in order, without the ones that merely follow from another.
  std::vector<Fault> root_faults() const;

 private:
  struct BlockSuspects final : Observer {
    explicit BlockSuspects(int warps) : lanes(warps) {}
    void on_block_start(Index3 block) override {
      running = block;
      std::ranges::fill(lanes, 0);
    }
    void on_block_pause() override {
      if (screening != nullptr) screening->give_up();
      paused.put(running, lanes);
    }
    void on_block_resume(Index3 block) override { paused.take(running = block, lanes); }

    Screening* screening = nullptr;
    Index3 running;
    Suspects lanes;
    PausedBlocks<Suspects> paused;
  };

  std::shared_ptr<const KernelFacts> facts_;
  FaultLog log_;
  BlockSuspects suspects_;
  Bounds bounds_;
  Ordering ordering_;
  UndefinedValues values_;
  UnsetMemory unset_;
  LocalPointers local_pointers_;
  Races races_;
  Barriers barriers_;
  WarpMasks masks_;
};

}  // namespace wg::check
