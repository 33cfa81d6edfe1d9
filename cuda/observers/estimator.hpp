#pragma once

#include <stop_token>

#include "emulator/device_memory.hpp"
#include "model/estimate.hpp"

namespace wg {

/// The warm time of a plan on `card`, which is one of model/cards.hpp. It emulates a bounded sample
/// of blocks on the calling thread, and the same plan always gives the same figures. Empty if asked
/// to stop. Throws `Unsupported`, or `CardError` where a block does not fit the card.
std::optional<Estimate> estimate_time(const Plan& plan, const Card& card,
                                      const std::stop_token& stop = {});

/// The same for a program's launch, on a scratch copy of `memory`.
std::optional<Estimate> estimate_time(const Plan& plan, const DeviceMemory& memory,
                                      const Card& card, const std::stop_token& stop = {});

/// If not, `estimate_time` never asks for the contents of a buffer that is passed by pointer.
bool time_depends_on_data(const Plan& plan);

}  // namespace wg
