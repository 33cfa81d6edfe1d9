#pragma once

#include "planning/kernel_file.hpp"

namespace wg {

/// Whether `expect: NAME` means a file of data, and no kernel, exercise or filter.
inline bool names_a_data_file(const std::string& name) {
  return !is_kernel_path(name) && name.find_first_of("./") != std::string::npos;
}

}  // namespace wg
