// A few blocks in the emulator, before a launch goes to the GPU.
#pragma once

#include "model/card.hpp"
#include "observers/check.hpp"

namespace wg {

struct Trial {
  double expected_ms = 0;   ///< from their instructions: good enough to warn of a long launch
  double instructions = 0;  ///< of all warps, if every block is like the longest of them
  /// The first thing that must keep it off a GPU: a bad access, an endless loop, or something that
  /// the emulator lacks and so cannot vouch for.
  std::optional<Finding> fault;

  bool is_unsupported() const { return fault && fault->kind == FindingKind::Unsupported; }
};

/// Runs the middle block of each launch, and with `edges` also those at the edges and corners, and
/// the longest one if a few blocks do most of the work.
Trial try_sample_blocks(const Plan& plan, const Card& card, bool edges,
                        const std::stop_token& stop);

/// A launch expected to take longer than this may trip a desktop's watchdog.
constexpr double slow_launch_ms = 250;

}  // namespace wg
