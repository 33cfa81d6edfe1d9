#pragma once

#include <string>
#include <vector>

namespace wg {

/// The text that a kernel was compiled from.
struct KernelSource {
  std::string file;  ///< with no folder
  std::vector<std::string> lines;
  int first_line = 0;  ///< of the kernel itself, counted from 1
  int last_line = 0;
};

/// Finds `Launch::kernel` among the embedded kernel files.
const KernelSource& source_of(const std::string& kernel);

}  // namespace wg
