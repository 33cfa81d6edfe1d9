#pragma once

#include "emulator/run/block.hpp"

namespace wg::emu {

/// The blocks that one thread has started. As a rule each ends before the next starts. One that
/// waits for another block is paused, and gets further turns.
class ResidentBlocks {
 public:
  /// With `runs_all`, no other thread runs blocks of this launch.
  ResidentBlocks(const LaunchState& launch, Observer& observer, std::stop_token stop,
                 bool runs_all);

  // These two return false if a block was ended by a fault or a stop.
  bool start(Index3 index);
  /// Runs all that are paused to their ends.
  bool finish() { return run_until(0); }

 private:
  /// Until no more than `most` are paused.
  bool run_until(std::size_t most);
  /// One turn for each. The oldest gets `patience`.
  bool give_turns(std::int64_t patience);

  const LaunchState& launch_;
  Observer& observer_;
  std::stop_token stop_;
  bool runs_all_;
  std::unique_ptr<Block> spare_;
  std::vector<std::unique_ptr<Block>> paused_;  ///< the oldest first
  bool has_progressed_ = false;
};

}  // namespace wg::emu
