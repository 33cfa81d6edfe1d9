#include "observers/estimator.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "model/cards.hpp"
#include "observers/busy_blocks.hpp"
#include "observers/estimate/block_sample.hpp"
#include "observers/estimate/profiler.hpp"
#include "ptx/analysis.hpp"

namespace wg {
namespace {

/// Of `Profiler::work`, for all launches together.
constexpr std::int64_t sample_budget = 3'000'000;
constexpr int most_sampled_blocks = 2048;
/// Enough where they are all alike.
constexpr int few_sampled_blocks = 128;
/// A sampled block that is this many times the mean one may not be the longest.
constexpr double lopsided_ratio = 32;

std::shared_ptr<const ptx::KernelTraits> traits_of_pass(const Plan& plan, int pass) {
  return ptx::traits_of(plan.programs[plan.launches[pass].program], plan.signature(pass));
}

/// The last launch whose addresses or branches depend on its data; -1 for none.
int last_data_dependent(const Plan& plan) {
  int pass = plan.passes() - 1;
  while (pass >= 0 && !traits_of_pass(plan, pass)->is_data_dependent) --pass;
  return pass;
}

/// Making a large picture's contents would take longer than the estimate.
Plan without_data(Plan plan) {
  for (Buffer& buffer : plan.buffers) {
    if (buffer.symbol.empty()) buffer.contents = nullptr;
  }
  return plan;
}

Occupancy occupancy_of_pass(const Plan& plan, int pass, const Card& card) {
  const Launch& launch = plan.launches[pass];
  const KernelResources& resources = plan.signature(pass).resources;
  Occupancy fit =
      occupancy(card, {static_cast<int>(launch.block.count()), resources.registers,
                       resources.static_shared_bytes + static_cast<int>(launch.shared_bytes)});
  if (fit.blocks > 0) return fit;
  throw CardError(fmt::format("a block of {} does not fit an SM of the {}, for lack of {}",
                              launch.kernel, card.name, fit.limited_by()));
}

/// Of the mean of `values` as an estimate of the mean of all `count`, relative to it.
double standard_error(std::span<const double> values, std::int64_t count) {
  const auto size = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / size;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return mean == 0 ? 0 : std::sqrt(squares * (1 - size / static_cast<double>(count))) / size / mean;
}

class PlanSampler {
 public:
  PlanSampler(const Plan& plan, DeviceMemory memory, const Card& card, std::stop_token stop)
      : last_dependent_(last_data_dependent(plan)),
        plan_(plan),
        card_(card),
        stop_(std::move(stop)),
        memory_(std::move(memory)) {}

  std::optional<Estimate> estimate() {
    for (int pass = 0; pass < plan_.passes(); ++pass) {
      busy_.clear();
      sample_with_cuts(pass);
      if (!stop_.stop_requested()) sample_busy_blocks(pass);
      if (stop_.stop_requested()) return {};
    }
    double touched = 0;
    for (const auto& [serial, bytes] : touched_) touched += bytes;
    Estimate estimate = estimate_from(profiles_, touched, card_);
    estimate.caveats = caveats_;
    return estimate;
  }

 private:
  /// Blocks that are too long run with their loops cut short, and then shorter.
  void sample_with_cuts(int pass) {
    for (const int trips : {0, 64, 8}) {
      const bool was_in_order = in_order_;
      bool is_done = sample(pass, trips, trips == 8);
      if (in_order_ != was_in_order) is_done = sample(pass, trips, trips == 8);
      if (is_done) return;
    }
  }

  /// Where a few blocks take longer than all the rest, the launch takes their time.
  void sample_busy_blocks(int pass) {
    const LaunchProfile& whole = profiles_.back();
    if (in_order_ || whole.sampled_blocks == whole.blocks) return;
    const BusyBlocks busy = find_busy_blocks(
        plan_, pass, memory_, [&](int id) { return has_run_[id]; },
        whole.longest_block > lopsided_ratio, stop_);
    if (!busy.has_looked_everywhere)
      warn("The grid is too large to search for blocks that do more than the rest.");
    if (busy.blocks.empty()) return;
    busy_ = busy.blocks;
    sample_with_cuts(pass);
    if (stop_.stop_requested()) return;
    const auto time_ms = [&](const LaunchProfile& profile) {
      return estimate_from({profile}, 0, card_).time_ms;
    };
    const bool busy_decide = time_ms(profiles_[pass + 1]) > time_ms(profiles_[pass]);
    profiles_.erase(profiles_.begin() + pass + (busy_decide ? 0 : 1));
    if (busy_decide) {
      warn(
          fmt::format("Nearly all the work is in {} of the {} blocks, so most of the card is idle.",
                      grouped(std::ssize(busy_)), grouped(plan_.launches[pass].grid.count())));
    }
  }

  std::int64_t blocks_to_sample(const Launch& launch) const {
    return busy_.empty() ? launch.grid.count() : std::ssize(busy_);
  }

  /// False if a block was too long, and it is not the `last_try`.
  bool sample(int pass, int trips, bool last_try) {
    const Launch& launch = plan_.launches[pass];
    const std::string& symbol = plan_.signature(pass).symbol;
    const auto module = ptx::module_of(plan_.programs[launch.program]);
    CostedKernel kernel(*module, *module->find(symbol), card_.rates);
    ptx::CutModule cut;
    std::shared_ptr<const ptx::Module> running;
    if (trips > 0) {
      cut = ptx::with_loops_cut(*module, symbol, trips);
      kernel.instructions.resize(cut.module.instruction_count);
      running = std::make_shared<const ptx::Module>(std::move(cut.module));
    }
    const PreparedLaunch prepared(plan_, pass, memory_, running);
    std::stop_source halt;
    const std::stop_callback pass_on(stop_, [&] { halt.request_stop(); });
    const std::int64_t budget = sample_budget / plan_.passes() / (trips > 0 ? 2 : 1);
    Profiler profiler(prepared, kernel, card_, cut.loops, budget / 2, halt);

    LaunchProfile profile{launch.kernel, blocks_to_sample(launch),
                          static_cast<int>(launch.block.count()),
                          occupancy_of_pass(plan_, pass, card_)};
    const bool ran =
        run_blocks(prepared, profiler, profile.occupancy.blocks, budget, halt.get_token());
    if (stop_.stop_requested()) return true;
    if (!ran && !std::exchange(in_order_, true)) return false;
    if (!ran || prepared.syncs_grid())
      warn("The time that blocks wait for each other is left out.");
    if (halt.stop_requested() && !last_try) return false;
    const auto has = [&](std::string_view opcode) {
      return std::ranges::any_of(kernel.instructions, [&](const CostedInstruction& step) {
        return step.instruction != nullptr && step.instruction->opcode == opcode;
      });
    };
    profile.copies_ahead = has("cp");
    if (has("mma") || has("wmma"))
      warn("Tensor cores are not calibrated, so this may be twice too high.");
    has_run_.resize(module->instruction_count);
    for (int id = 0; id < module->instruction_count; ++id) has_run_[id] = profiler.has_run(id);
    keep(std::move(profile), profiler);
    if (pass < last_dependent_ &&
        (trips > 0 || profiles_.back().sampled_blocks < launch.grid.count()))
      warn("A launch's work depends on the results of an earlier one, of which only a sample ran.");
    return true;
  }

  /// False if a block waits for one that has not run.
  bool run_blocks(const PreparedLaunch& prepared, Profiler& profiler, int resident,
                  std::int64_t budget, const std::stop_token& halt) const {
    const Dim3 grid = prepared.launch().grid;
    const auto& uses = traits_of_pass(plan_, prepared.pass())->parameters;
    const bool shares_l1 = plan_.is_from_program || std::ranges::any_of(uses, &ptx::Use::loads);
    const std::int64_t count = blocks_to_sample(prepared.launch());
    const BlockSample sample(count, card_.sms, shares_l1 ? resident : 1);
    const bool feeds_later = prepared.pass() < last_dependent_;
    BlockRunner runner(prepared);
    std::int64_t next = 0;
    for (std::int64_t group = 0; group < sample.groups(); ++group) {
      profiler.start_sm();
      for (const std::int64_t block : sample.group(group)) {
        const Index3 place = grid.place_of(!busy_.empty() ? busy_[block]
                                           : in_order_    ? next++
                                                          : block);
        if (runner.run(place, profiler, halt).waits_for_others) return false;
        if (halt.stop_requested() || profiler.work() > budget) return true;
      }
      const std::span<const double> lengths = profiler.block_lengths();
      if (lengths.size() >= most_sampled_blocks) return true;
      if (!feeds_later && lengths.size() >= few_sampled_blocks &&
          standard_error(lengths, count) < 0.01)
        return true;
    }
    return true;
  }

  void keep(LaunchProfile profile, const Profiler& profiler) {
    const std::span<const double> lengths = profiler.block_lengths();
    std::map<int, RegionTraffic> traffic;
    profile.lines = profiler.lines(profile.blocks, traffic);
    profile.sampled_blocks = std::ssize(lengths);
    const double all = std::reduce(lengths.begin(), lengths.end());
    if (all > 0)
      profile.longest_block = std::ranges::max(lengths) * static_cast<double>(lengths.size()) / all;
    for (const auto& [id, moved] : traffic) {
      if (moved.region->space != ptx::Space::Global) continue;
      double& touched = touched_[moved.region->allocation->serial];
      touched = std::min(std::max(touched, moved.loaded_bytes + moved.stored_bytes),
                         static_cast<double>(moved.region->bytes));
    }
    if (profiler.is_partial())
      warn("A block was too long to follow to its end, so this is too low.");
    if (profiler.met_fault()) warn("The kernel has a fault, so a card may not finish it at all.");
    if (standard_error(lengths, profile.blocks) > 0.2)
      warn("The blocks differ much in length, and few of them were sampled.");
    profiles_.push_back(std::move(profile));
  }

  void warn(const std::string& caveat) {
    if (std::ranges::count(caveats_, caveat) == 0) caveats_.push_back(caveat);
  }

  /// The sample is the first blocks, since each waits for those before it, as in a one-pass scan.
  bool in_order_ = false;
  std::vector<std::int64_t> busy_;  ///< where there are any, the sample is of these blocks only
  std::vector<bool> has_run_;       ///< by instruction, in the latest sample
  int last_dependent_;
  const Plan& plan_;
  const Card& card_;
  std::stop_token stop_;
  DeviceMemory memory_;
  std::map<std::uint64_t, double> touched_;  ///< bytes, by the serial of their allocation
  std::vector<LaunchProfile> profiles_;
  std::vector<std::string> caveats_;
};

}  // namespace

bool time_depends_on_data(const Plan& plan) {
  return last_data_dependent(plan) >= 0;
}

std::optional<Estimate> estimate_time(const Plan& plan, const Card& card,
                                      const std::stop_token& stop) {
  if (card.origin == RateOrigin::None) return estimate_time(plan, with_rates(card), stop);
  const Plan sampled = time_depends_on_data(plan) ? plan : without_data(plan);
  return PlanSampler(sampled, DeviceMemory(sampled), card, stop).estimate();
}

std::optional<Estimate> estimate_time(const Plan& plan, const DeviceMemory& memory,
                                      const Card& card, const std::stop_token& stop) {
  if (card.origin == RateOrigin::None) return estimate_time(plan, memory, with_rates(card), stop);
  return PlanSampler(plan, memory.scratch_copy(), card, stop).estimate();
}

}  // namespace wg
