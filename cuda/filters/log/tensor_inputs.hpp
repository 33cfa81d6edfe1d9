#pragma once

#include "filters/filter.hpp"
#include "filters/log/taps.hpp"

namespace wg {

/// What tensor.cu takes: its strips, and the taps as each lane's registers.
void supply_tensor(const Problem& problem, const LogTaps& taps, FilterInputs& inputs);

/// "tensor" or "tuned", whichever is faster on this card.
std::string fastest_log(const Params& params, const Card& card);

}  // namespace wg
