// What a check says where a kernel's data or launch were guessed.
#pragma once

#include "core/finding.hpp"
#include "engine/job.hpp"

namespace wg {

/// Starts the message with the guesses that the fault depends on, if there are any.
void name_guesses(const Job& job, Finding& fault);

/// Advice where guessed numbers left almost every thread with nothing to do, so that a pass proves
/// little. It runs the launches again.
std::optional<Finding> advice_on_idle_threads(const Job& job, const std::stop_token& stop);

}  // namespace wg
