#include "engine/trial.hpp"

#include "core/sampling.hpp"

namespace wg {
namespace {

/// An SM issues about one instruction a cycle over its warps, and a lone warp one in ten.
double time_for_ms(const Launch& launch, double block_instructions, const Card& card) {
  constexpr double lone_warp_cycles = 10;
  const double clock_mhz = card.clock_mhz > 0 ? card.clock_mhz : 1500;
  const auto warps = static_cast<double>(divide_up(launch.block.count(), warp_size));
  const auto turns = static_cast<double>(divide_up(launch.grid.count(), card.sms));
  return block_instructions * std::max(turns, lone_warp_cycles / warps) / clock_mhz / 1000;
}

/// An assertion or a trap ends the launch in good order, and the child process is there for that.
bool harms_a_card(const Finding& fault) {
  return fault.kind != FindingKind::Assert;
}

}  // namespace

Trial try_sample_blocks(const Plan& plan, const Card& card, bool edges,
                        const std::stop_token& stop) {
  Trial trial;
  DeviceMemory memory(plan);
  for (int pass = 0; pass < plan.passes() && !trial.fault; ++pass) {
    try {
      const PreparedLaunch launch(plan, pass, memory);
      BlockRunner runner(launch);
      RunLog log(launch);
      std::vector<Index3> blocks = edge_blocks(launch.launch().grid);
      if (!edges) blocks.resize(1);
      double instructions = 0;
      for (const Index3 block : blocks) {
        const BlockRunResult run = runner.run(block, log, stop);
        instructions = std::max(instructions, static_cast<double>(run.instructions));
        if (!run.completed && std::ranges::any_of(log.faults(), harms_a_card)) break;
      }
      trial.expected_ms += time_for_ms(launch.launch(), instructions, card);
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
