#include "engine/trial.hpp"

#include <numeric>

#include "core/sampling.hpp"
#include "model/cards.hpp"
#include "observers/busy_blocks.hpp"

namespace wg {
namespace {

/// Counts what a block asks of an SM, and which instructions any block has run.
class BlockWeigher final : public Observer {
 public:
  BlockWeigher(const PreparedLaunch& launch, const Card& card)
      : card_(card),
        warp_instructions_(divide_up(launch.launch().block.count(), warp_size)),
        has_run_(launch.module().instruction_count),
        is_double_(has_run_.size()) {}

  bool has_run(int id) const { return has_run_[id]; }

  /// For `blocks` like the latest. An SM issues about one instruction a cycle over its warps, and
  /// a lone warp one in ten. Most cards take many cycles over a double.
  double time_ms(std::int64_t blocks) const {
    constexpr double lone_warp_cycles = 10;
    const auto turns = static_cast<double>(divide_up(blocks, card_.sms));
    const double cycles =
        std::max(std::reduce(warp_instructions_.begin(), warp_instructions_.end()),
                 doubles_ * card_.rates.double_cycles);
    return std::max(cycles * turns, std::ranges::max(warp_instructions_) * lone_warp_cycles) /
           card_.clock_mhz / 1000;
  }

  unsigned wants() const override { return Stretches; }
  void on_block_start(Index3 /*block*/) override {
    std::ranges::fill(warp_instructions_, 0);
    doubles_ = 0;
  }
  void on_stretch(const Stretch& stretch) override {
    warp_instructions_[stretch.warp] += static_cast<double>(stretch.instructions.size());
    for (const ptx::Instruction& each : stretch.instructions) {
      if (!has_run_[each.id]) {
        has_run_[each.id] = true;
        is_double_[each.id] =
            each.has("f64") && each.opcode != "ld" && each.opcode != "st" && each.opcode != "mov";
      }
      doubles_ += is_double_[each.id] ? 1 : 0;
    }
  }

 private:
  const Card& card_;
  std::vector<double> warp_instructions_;
  double doubles_ = 0;
  std::vector<bool> has_run_;  ///< this and the next: by instruction
  std::vector<bool> is_double_;
};

/// An assertion or a trap ends the launch in good order, and the child process is there for that.
bool harms_a_card(const Finding& fault) {
  return fault.kind != FindingKind::Assert;
}

}  // namespace

Trial try_sample_blocks(const Plan& plan, const Card& card, bool edges,
                        const std::stop_token& stop) {
  Trial trial;
  const Card rated = card.origin == RateOrigin::None ? with_rates(card) : card;
  DeviceMemory memory(plan);
  for (int pass = 0; pass < plan.passes() && !trial.fault; ++pass) {
    try {
      const PreparedLaunch launch(plan, pass, memory);
      BlockRunner runner(launch);
      RunLog log(launch);
      BlockWeigher weigher(launch, rated);
      ObserverList observers({&log, &weigher});
      const Dim3 grid = launch.launch().grid;
      double longest_ms = 0;
      double most_instructions = 0;
      const auto can_run = [&](Index3 block, std::int64_t blocks_like_it) {
        const BlockRunResult run = runner.run(block, observers, stop);
        most_instructions = std::max(most_instructions, static_cast<double>(run.instructions) *
                                                            static_cast<double>(blocks_like_it));
        longest_ms = std::max(longest_ms, weigher.time_ms(blocks_like_it));
        return run.completed || std::ranges::none_of(log.faults(), harms_a_card);
      };
      std::vector<Index3> blocks = edge_blocks(grid);
      if (!edges) blocks.resize(1);
      if (std::ranges::all_of(blocks, [&](Index3 block) { return can_run(block, grid.count()); }) &&
          edges) {
        const std::vector<std::int64_t> busy =
            find_busy_blocks(
                plan, pass, memory, [&](int id) { return weigher.has_run(id); }, false, stop)
                .blocks;
        if (!busy.empty()) can_run(grid.place_of(busy[0]), std::ssize(busy));
      }
      trial.expected_ms += longest_ms;
      trial.instructions += most_instructions;
      const std::vector<Finding> faults = log.faults();
      const auto harmful = std::ranges::find_if(faults, harms_a_card);
      if (harmful != faults.end()) trial.fault = *harmful;
    } catch (const Unsupported& lack) {
      trial.fault = finding_of(lack, plan, pass);
    }
  }
  return trial;
}

}  // namespace wg
