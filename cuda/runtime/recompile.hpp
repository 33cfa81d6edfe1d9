#pragma once

#include <stop_token>

#include "core/plan.hpp"

namespace wg {

/// Compiles a saved launch's kernel again with NVRTC, so that its counters and times are those of
/// the code that nvcc makes, and so that a GPU can run it. `flags` are the program's, as nvcc takes
/// them. Where that cannot be done, it leaves the plan as it is.
/// Returns why the launch can run only in the emulator; empty where a GPU can run it.
std::string recompile_with_nvrtc(Plan& plan, const std::vector<std::string>& flags,
                                 const std::stop_token& stop = {});

}  // namespace wg
