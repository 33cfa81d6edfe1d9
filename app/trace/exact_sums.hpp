// The rounding of a long sum can hide a term that is left out. So both kernels are also run on
// small whole numbers, whose sums are exact in any order.
#pragma once

#include "trace/comparison.hpp"

namespace wg {

/// Fills in `summed_inputs` and `exact_sums`, where the result of `right` has such sums.
void add_exact_sums(const Plan& right, ExpectedResults& results, const std::stop_token& stop);

/// Adds a fault where `own` takes the same inputs, and gives other sums.
void compare_exact_sums(const Plan& own, const Job& right, const ExpectedResults& results,
                        CheckReport& report, const std::stop_token& stop);

}  // namespace wg
