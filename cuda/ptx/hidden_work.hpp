// The places where a few blocks of a grid may do far more than the rest.
#pragma once

#include "ptx/module.hpp"

namespace wg::ptx {

/// A jump that depends on the block or on the data, and has a loop on one side.
struct LoopGate {
  int jump = 0;    ///< this and the next: instructions' ids
  int behind = 0;  ///< the first instruction on that side
};

struct HiddenWork {
  std::vector<LoopGate> gates;
  /// The length of some loop is loaded from memory, or is chosen by a test of the block's index.
  bool has_chosen_length = false;
};

/// Worked out once for as long as the program lives. Safe on any thread.
std::shared_ptr<const HiddenWork> hidden_work_of(const ProgramPtr& program,
                                                 const Signature& kernel);

}  // namespace wg::ptx
