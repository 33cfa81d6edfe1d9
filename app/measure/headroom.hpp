// How much faster a kernel could still become on a card.
#pragma once

#include "engine/job.hpp"
#include "model/estimate.hpp"

namespace wg {

/// The least time of any kernel that moves the same input and result, and does the same arithmetic.
struct CardLimit {
  double launch_ms = 0;
  double memory_ms = 0;  ///< to read the input once and write the result once
  double arithmetic_ms = 0;

  /// Memory and arithmetic can overlap.
  double time_ms() const { return launch_ms + std::max(memory_ms, arithmetic_ms); }
};

CardLimit card_limit_of(const Job& job, const Estimate& estimate, const Card& card);

/// Says what the limit is, and whether it is worth going on from `time_ms`.
std::string headroom_advice(const CardLimit& limit, double time_ms);

}  // namespace wg
