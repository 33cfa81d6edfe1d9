#pragma once

#include "planning/planner.hpp"

namespace wg {

/// Adds what the planner would have said of a launch that a program made. `size` is what the user
/// says the result's sides are. Throws `std::runtime_error` where that does not fit the result.
KernelPlan plan_of_saved_launch(Plan launch, std::optional<Extent> size);

}  // namespace wg
