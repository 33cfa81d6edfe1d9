// Which global memory a kernel may change.
#pragma once

#include "ptx/module.hpp"

namespace wg::ptx {

struct WrittenMemory {
  /// It may store through a pointer that it loads, or that cannot be followed.
  bool may_be_anything = false;
  std::vector<int> parameters;  ///< it may store through any pointer that is in one of these
  std::vector<int> variables;   ///< by index in the module's
};

/// It errs only towards too much.
WrittenMemory written_memory(const Module& module, const Function& kernel);

}  // namespace wg::ptx
