#pragma once

#include "core/plan.hpp"
#include "planning/directives.hpp"

namespace wg {

/// The lines of a student's own program that would make this launch: `dim3` and `<<<>>>`.
std::string host_code(const Launch& launch, const Signature& kernel, const LaunchLines& lines);

}  // namespace wg
