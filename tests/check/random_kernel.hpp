// Kernels of random loads, stores, atomics and barriers, written straight in PTX.
#pragma once

#include "core/plan.hpp"

namespace wg::test {

struct RandomKernelKind {
  int blocks = 2;
  /// Each access is aligned and in bounds, and most threads keep to bytes of their own.
  bool is_tame = false;
  /// Half of the steps are taken by one block alone, so the first blocks say little of the rest.
  bool has_odd_block = false;
};

/// The masks, strides, widths, alignments and forms of address all come from `seed`.
Plan random_kernel(unsigned seed, RandomKernelKind kind = {});

}  // namespace wg::test
