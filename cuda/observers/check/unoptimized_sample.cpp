#include "core/sampling.hpp"
#include "observers/check/checked_run.hpp"
#include "observers/check/kernel_facts.hpp"

namespace wg {
namespace {

constexpr std::int64_t most_threads_of_small_launch = 16'384;
/// Beside the edges, one block in so many is sampled, and at least so many threads.
constexpr std::int64_t sampled_one_in = 32;
constexpr std::int64_t least_sampled_threads = 1024;
constexpr std::int64_t most_spread_blocks = 1 << 16;
/// With no more blocks than this, the edges alone would be much of the launch.
constexpr std::int64_t most_blocks_of_small_launch = 32;

bool is_large(const Launch& launch) {
  return launch.grid.count() >
         std::max(most_blocks_of_small_launch, most_threads_of_small_launch / launch.block.count());
}

std::vector<Index3> sample_of(const Launch& launch) {
  const std::int64_t all = launch.grid.count();
  const std::int64_t spread =
      std::clamp(all / sampled_one_in, divide_up(least_sampled_threads, launch.block.count()),
                 most_spread_blocks);
  std::vector<Index3> blocks = edges_and_spread(launch.grid, is_large(launch) ? spread : all);
  std::ranges::sort(blocks, {}, [&](Index3 block) { return launch.grid.number_of(block); });
  return blocks;
}

}  // namespace

bool UnoptimizedSample::suits(const Plan& plan) {
  return std::ranges::any_of(plan.launches, is_large);
}

void UnoptimizedSample::check_before(const PreparedLaunch& optimized, const CheckOptions& options) {
  // Blocks that pass data to each other need them all, the heap cannot be put back, and a function
  // pointer in memory is one of the optimised build's.
  is_sound_ &= !check::facts_of(optimized)->has_device_fences && !optimized.syncs_grid() &&
               !optimized.uses_heap() && !optimized.calls_pointers();
  if (!is_sound_) return;
  const int program = optimized.launch().program;
  optimized.memory().load_other_build(plan_.programs[program], optimized.plan().programs[program]);
  const std::vector<Index3> blocks = sample_of(optimized.launch());
  check::CheckRun run{check::first_run_checks, blocks};
  try {
    const PreparedLaunch launch(plan_, optimized.pass(), optimized.memory());
    is_sound_ = !launch.uses_heap() && !launch.calls_pointers();
    if (is_sound_)
      check::run_checked(launch, {.stop = options.stop, .threads = options.threads}, run);
  } catch (const Unsupported&) {
    is_sound_ = false;
  }
  is_sound_ &= run.report.completed && !run.report.cut_short && !run.has_left_out;
  std::ranges::move(run.report.faults, std::back_inserter(found_.faults));
  std::ranges::move(run.report.advice, std::back_inserter(found_.advice));
  coverage_.unoptimized_blocks += std::ssize(blocks);
  coverage_.blocks += optimized.launch().grid.count();
}

std::optional<Coverage> UnoptimizedSample::coverage_if_settled(const CheckReport& optimized) const {
  CheckReport both{optimized.faults, optimized.advice};
  merge_reports(both, found_);
  const bool adds_nothing = both.faults.size() == optimized.faults.size() &&
                            both.advice.size() <= optimized.advice.size();
  return is_sound_ && adds_nothing ? std::optional(coverage_) : std::nullopt;
}

}  // namespace wg
