// Which parameter of one kernel stands for which of another.
#pragma once

#include "planning/planner.hpp"

namespace wg {

/// The follower's name for each parameter of the leader's that it has.
using Pairing = std::map<std::string, std::string>;

/// By name where the two agree on what the parameter is. Otherwise by what it is: an input or an
/// output, a width or a height, and its type. Its place decides only among those that are alike.
Pairing pair_parameters(const std::vector<Subject>& leader, const std::vector<Subject>& follower);

}  // namespace wg
