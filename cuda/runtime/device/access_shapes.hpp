// What a launch's accesses show of its buffers: their types, and the lengths of their rows.
#pragma once

#include <stop_token>

#include "core/plan.hpp"

namespace wg::runtime {

struct AccessShape {
  ElementType element;          ///< as the first access moves it; it has no name if there is none
  std::int64_t step_bytes = 0;  ///< from one thread's element to that of the next in x
  std::int64_t row_bytes = 0;   ///< 0 where the accesses show no rows
};

/// One for each buffer of a plan that has one launch. This runs the start of two of its blocks.
std::vector<AccessShape> access_shapes(const Plan& plan, const std::stop_token& stop = {});

}  // namespace wg::runtime
