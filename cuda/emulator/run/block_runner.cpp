#include "emulator/run/block.hpp"

namespace wg {
namespace {

/// A block that has only polled for this many steps is taken to wait for another block.
constexpr std::int64_t lone_block_patience = 1 << 18;

}  // namespace

struct BlockRunner::State {
  explicit State(const emu::LaunchState& launch)
      : block(launch), has_others(launch.launch().grid.count() > 1) {}

  emu::Block block;
  bool has_others;
};

BlockRunner::BlockRunner(const PreparedLaunch& launch)
    : state_(std::make_unique<State>(state_of(launch))) {}

BlockRunner::~BlockRunner() = default;

BlockRunResult BlockRunner::run(Index3 block, Observer& observer, const std::stop_token& stop) {
  emu::Block& lone = state_->block;
  emu::Outcome outcome = lone.start(block, observer, stop);
  while (outcome == emu::Outcome::Waiting) {
    const bool is_at_grid_barrier = lone.is_at_grid_barrier();
    if (is_at_grid_barrier) lone.pass_grid_barrier();
    outcome = lone.resume(stop, is_at_grid_barrier ? 0 : lone_block_patience);
    if (outcome == emu::Outcome::Waiting && state_->has_others && !is_at_grid_barrier &&
        !lone.has_progressed()) {
      lone.give_up();
      return {false, lone.instructions(), true};
    }
  }
  return {outcome == emu::Outcome::Completed, lone.instructions()};
}

}  // namespace wg
