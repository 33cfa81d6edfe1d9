#pragma once

#include <stop_token>

#include "core/plan.hpp"
#include "planning/line_values.hpp"

namespace wg {

/// Whether each of `buffers` has 1, 3 or 4 bytes per pixel, by how far the blocks at the edges of
/// the grid reach into it. The plan must give them 4, and its launches must be legal.
std::vector<Form> forms_by_dry_run(Plan plan, const std::vector<int>& buffers,
                                   const std::stop_token& stop);

}  // namespace wg
