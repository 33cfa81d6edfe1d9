#include "emulator/run/resident_blocks.hpp"

#include <thread>
#include <utility>

namespace wg::emu {
namespace {

/// In steps. Where no block gets any further, the oldest runs for ever longer turns, so that it
/// soon comes to the end of its loop or of its allowance.
constexpr std::int64_t first_patience = 1 << 12;
constexpr std::int64_t most_patience = 1 << 24;

}  // namespace

ResidentBlocks::ResidentBlocks(const LaunchState& launch, Observer& observer, std::stop_token stop,
                               bool runs_all)
    : launch_(launch), observer_(observer), stop_(std::move(stop)), runs_all_(runs_all) {}

bool ResidentBlocks::start(Index3 index) {
  if (!spare_) spare_ = std::make_unique<Block>(launch_);
  const Outcome outcome = spare_->start(index, observer_, stop_);
  if (outcome == Outcome::Ended) return false;
  if (outcome == Outcome::Waiting) paused_.push_back(std::move(spare_));
  if (paused_.empty() || launch_.code->syncs_grid) return true;
  // Turns after every start would cost the square of the number of blocks that wait.
  const bool may_have_helped = outcome == Outcome::Completed || std::has_single_bit(paused_.size());
  if (may_have_helped && !give_turns(0)) return false;
  return run_until(most_resident_blocks(launch_.launch().block.count()) - 1);
}

bool ResidentBlocks::give_turns(std::int64_t patience) {
  for (std::unique_ptr<Block>& block : paused_) {
    if (block->is_at_grid_barrier()) continue;
    const Outcome outcome = block->resume(stop_, std::exchange(patience, 0));
    if (outcome == Outcome::Ended) return false;
    has_progressed_ |= outcome == Outcome::Completed || block->has_progressed();
    if (outcome == Outcome::Completed) spare_ = std::move(block);
  }
  std::erase(paused_, nullptr);
  return true;
}

bool ResidentBlocks::run_until(std::size_t most) {
  for (std::int64_t patience = 0; paused_.size() > most;) {
    if (std::ranges::all_of(paused_, &Block::is_at_grid_barrier)) {
      if (std::ssize(paused_) < launch_.launch().grid.count()) {
        paused_[0]->give_up("it is for the whole grid, but other blocks have ended without it");
        return false;
      }
      if ((observer_.wants() & Observer::Releases) != 0) observer_.on_grid_release();
      for (const auto& block : paused_) block->pass_grid_barrier();
    }
    has_progressed_ = false;
    if (!give_turns(patience)) return false;
    if (!has_progressed_ && !runs_all_) {
      std::this_thread::yield();  // it may be waiting for a block of another thread
      if (patience < most_patience) patience += first_patience;
    } else {
      patience = has_progressed_ ? 0 : std::clamp(2 * patience, first_patience, most_patience);
    }
  }
  return true;
}

}  // namespace wg::emu
