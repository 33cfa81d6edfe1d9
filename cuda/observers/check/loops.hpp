#pragma once

#include "ptx/flow.hpp"

namespace wg::check {

struct Loop {
  const ptx::Function* function = nullptr;
  const ptx::Instruction* head = nullptr;      ///< where each turn starts
  std::vector<bool> holds;                     ///< by index in `Function::instructions`
  std::vector<const ptx::Instruction*> exits;  ///< the jumps that may leave it
};

/// One for each place that a jump goes back to.
std::vector<Loop> loops_of(const ptx::Function& function);

}  // namespace wg::check
