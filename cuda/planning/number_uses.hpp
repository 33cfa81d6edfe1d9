// How a kernel uses its whole-number parameters, which tells a width from a height.
#pragma once

#include "core/program.hpp"

namespace wg {

/// Here x and y are a thread's place in the grid, and i is its one index: x in a 1D kernel, or
/// anything made of both x and y.
struct NumberUse {
  bool bounds_x = false;      ///< `x < p`
  bool bounds_y = false;      ///< `y < p`
  bool bounds_index = false;  ///< `i < p`
  bool multiplies_x = false;  ///< `x * p`
  bool multiplies_y = false;  ///< `y * p`
  bool splits_index = false;  ///< `i % p` or `i / p`, which give an x and a y
  bool counts_loop = false;   ///< `k < p`, where `k` is the same in every thread
  int area_partner = -1;      ///< the parameter `q` of `i < p * q`
};

struct KernelUses {
  std::vector<NumberUse> numbers;  ///< one for each parameter
  bool is_2d = false;              ///< it reads `blockIdx.y`
  bool reads_block_size = false;   ///< or else it takes one size of block for granted
};

/// Read from the PTX, so that macros, helper functions and the names of variables do not matter.
KernelUses uses_of(const ProgramPtr& program, const Signature& kernel);

}  // namespace wg
