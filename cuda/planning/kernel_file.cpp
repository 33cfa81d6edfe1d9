#include "planning/kernel_file.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace wg {

bool is_kernel_path(const std::string& path) {
  const std::string name = lower_case(path);
  // Windows adds .txt to what Notepad or a browser saves.
  constexpr std::array endings{".cu", ".cuh", ".cu.txt", ".cuh.txt", ".cpp",
                               ".cc", ".cxx", ".c",      ".h",       ".hpp"};
  return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

}  // namespace wg
