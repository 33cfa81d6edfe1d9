#pragma once

#include "observers/check/value_flow.hpp"

namespace wg::check {

/// What an instruction means to the memory model.
struct Semantics {
  bool is_volatile : 1 = false;
  bool is_atomic : 1 = false;  ///< also a `cuda::atomic`'s load or store
  bool is_compare_and_swap : 1 = false;
  bool is_fence : 1 = false;
  bool is_for_block : 1 = false;  ///< an atomic or a fence that other blocks need not notice
  bool acquires : 1 = false;      ///< what it reads may tell the thread that others have finished
  /// A load whose value a compare-and-swap expects, or that decides whether to try one.
  bool seeds_swap : 1 = false;
  bool polls : 1 = false;         ///< a volatile load that decides whether a loop goes on
  bool is_read_only : 1 = false;  ///< `__ldg()`, or a load through a `const __restrict__` pointer

  // Asynchronous copies.
  bool is_copy : 1 = false;
  bool commits : 1 = false;  ///< it closes the thread's open group of copies
  bool awaits : 1 = false;   ///< it waits for all groups but the latest few, as its operand says

  bool is_strong() const { return is_atomic || is_volatile; }
};

/// By instruction.
std::vector<Semantics> semantics_of(const PreparedLaunch& launch, const ValueFlows& flows);

}  // namespace wg::check
