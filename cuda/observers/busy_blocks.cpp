#include "observers/busy_blocks.hpp"

#include <cmath>

#include "core/sampling.hpp"
#include "ptx/hidden_work.hpp"
#include "ptx/loops.hpp"

namespace wg {
namespace {

/// In instructions, for the whole grid: where a loop was never reached, and where only its length
/// is in doubt. The first is about a second.
constexpr std::int64_t gate_search_budget = 40'000'000;
constexpr std::int64_t length_search_budget = 4'000'000;
/// A block that goes on for this long, in a loop that cannot be cut, is left there.
constexpr std::int64_t longest_followed_block = 200'000;
/// How many times longer than the median block a busy one is.
constexpr double busy_ratio = 32;

/// Tells roughly how long a block would be with its loops uncut.
class BlockMeasurer final : public Observer {
 public:
  explicit BlockMeasurer(std::span<const ptx::CutLoop> loops)
      : loops_(loops), trips_left_(loops.size()) {}

  std::stop_token halt() const { return halt_.get_token(); }
  std::int64_t instructions() const { return instructions_; }
  /// This takes all loops for nested ones, which is good enough to rank blocks.
  double length() const {
    auto length = static_cast<double>(instructions_);
    for (const double trips : trips_left_) length *= 1 + trips / 2;
    return length;
  }
  void reset() {
    if (halt_.stop_requested()) halt_ = {};
    instructions_ = 0;
    std::ranges::fill(trips_left_, 0);
  }

  unsigned wants() const override { return Accesses | Stretches; }
  void on_stretch(const Stretch& stretch) override {
    instructions_ += std::ssize(stretch.instructions);
    if (instructions_ > longest_followed_block) halt_.request_stop();
  }
  void on_access(const Access& access) override {
    const auto loop = std::ranges::find(loops_, access.instruction->id, &ptx::CutLoop::report);
    if (loop == loops_.end()) return;
    double& most = trips_left_[loop - loops_.begin()];
    most =
        std::max(most, ptx::trips_left({access.memory + access.lowest, access.bytes}).value_or(0));
  }

 private:
  std::span<const ptx::CutLoop> loops_;
  std::vector<double> trips_left_;  ///< by loop
  std::int64_t instructions_ = 0;
  std::stop_source halt_;
};

std::vector<std::int64_t> far_longer_than_median(
    std::vector<std::pair<double, std::int64_t>> lengths) {
  std::ranges::sort(lengths, std::greater());
  std::vector<std::int64_t> busy;
  for (const auto& [length, block] : lengths) {
    if (length <= busy_ratio * lengths[lengths.size() / 2].first) break;
    busy.push_back(block);
  }
  return busy;
}

}  // namespace

BusyBlocks find_busy_blocks(const Plan& plan, int pass, const DeviceMemory& memory,
                            const std::function<bool(int id)>& has_run, bool lengths_differ,
                            const std::stop_token& stop) {
  const Launch& launch = plan.launches[pass];
  const ProgramPtr& program = plan.programs[launch.program];
  const auto hidden = ptx::hidden_work_of(program, plan.signature(pass));
  const bool has_missed_loop = std::ranges::any_of(hidden->gates, [&](const ptx::LoopGate& gate) {
    return has_run(gate.jump) && !has_run(gate.behind);
  });
  if (!has_missed_loop && !hidden->has_chosen_length && !lengths_differ) return {};

  ptx::CutModule cut =
      ptx::with_loops_cut(*ptx::module_of(program), plan.signature(pass).symbol, 2);
  DeviceMemory scratch = memory.scratch_copy();
  const PreparedLaunch prepared(plan, pass, scratch,
                                std::make_shared<const ptx::Module>(std::move(cut.module)));
  BlockRunner runner(prepared);
  BlockMeasurer measurer(cut.loops);
  const std::int64_t count = launch.grid.count();
  const ScatteredOrder order(count);
  std::vector<std::pair<double, std::int64_t>> lengths;
  std::int64_t budget =
      has_missed_loop || lengths_differ ? gate_search_budget : length_search_budget;
  for (std::int64_t n = 0; n < count && budget > 0 && !stop.stop_requested(); ++n) {
    measurer.reset();
    // Blocks that wait for each other cannot be measured one by one.
    if (runner.run(launch.grid.place_of(order[n]), measurer, measurer.halt()).waits_for_others)
      return {};
    lengths.emplace_back(measurer.length(), order[n]);
    budget -= measurer.instructions();
  }
  const bool is_complete = std::ssize(lengths) == count || !has_missed_loop;
  return {far_longer_than_median(std::move(lengths)), is_complete};
}

}  // namespace wg
