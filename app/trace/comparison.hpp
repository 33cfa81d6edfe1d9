// Holds what a kernel wrote to what it should have written.
#pragma once

#include "engine/engine.hpp"

namespace wg {

/// What a kernel should give.
struct Expectation {
  JobPtr job;  ///< gives the right result; null where nothing is expected
  /// For each of that job's parameters, the checked kernel's name for it. Empty for a filter.
  std::map<std::string, std::string> names;
};

/// Throws `KernelError` where the expected kernel has a fault of its own.
void require_result(const Job& expected, const std::stop_token& stop);

/// Adds a fault for each output that is wrong. `memory` is as `job` left it. Throws as above.
void compare_outputs(const Job& job, const DeviceMemory& memory, const Expectation& expected,
                     CheckReport& report, const std::stop_token& stop);

}  // namespace wg
