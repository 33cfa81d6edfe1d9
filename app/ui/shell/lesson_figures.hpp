// The {names} in a lesson's text, and the live figures that replace them. docs/lessons.md lists
// them.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// A figure that is not in yet becomes "…"; an unknown name stays as it is.
std::string fill_in_figures(const Workbench& bench, const std::string& words);

/// Whether the step needs the emulator's counters.
bool quotes_counts(const Step& step);
bool quotes_estimate(const Step& step);

}  // namespace wg
