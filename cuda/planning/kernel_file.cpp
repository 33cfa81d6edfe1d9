#include "planning/kernel_file.hpp"

#include "core/text.hpp"

namespace wg {

bool is_kernel_path(const std::string& path) {
  const std::string name = lower_case(path);
  return name.ends_with(".cu") || name.ends_with(".cuh");
}

}  // namespace wg
