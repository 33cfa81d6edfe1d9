#pragma once

#include "emulator/emulator.hpp"

namespace wg::check {

/// What an instruction means to the memory model.
struct Semantics {
  bool is_volatile : 1 = false;
  bool is_atomic : 1 = false;  ///< also a `cuda::atomic`'s load or store
  bool is_compare_and_swap : 1 = false;
  bool is_fence : 1 = false;
  bool acquires : 1 = false;  ///< what it reads may tell the thread that others have finished
};

/// By instruction.
std::vector<Semantics> semantics_of(const PreparedLaunch& launch);

}  // namespace wg::check
