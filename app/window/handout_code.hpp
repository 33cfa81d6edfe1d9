// The code of a lesson's step, as text for a handout.
#pragma once

#include "course/handout_html.hpp"
#include "ui/state/workbench.hpp"

namespace wg {

/// Whether the code stands in for a picture of the panel.
bool is_code_in_front(const Workbench& bench);

/// What the step shows of code, with its counters and faults. Empty where it shows none.
std::vector<HandoutListing> listings_of(const Workbench& bench);

}  // namespace wg
