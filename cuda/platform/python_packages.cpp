#include <cstdlib>
#include <sstream>

#include "platform/folders.hpp"

namespace wg {

std::vector<std::filesystem::path> python_package_folders() {
  const std::filesystem::path package = own_executable().parent_path().parent_path();
  std::error_code error;
  if (!std::filesystem::exists(package / "__main__.py", error)) return {};
  std::vector folders{package.parent_path()};
  // pip leaves a package that is installed already where it is. Our launcher lists those places.
  const char* others = std::getenv("WARPGLASS_PYTHON_PATH");
  std::istringstream lines(others != nullptr ? others : "");
  for (std::string line; std::getline(lines, line);) folders.emplace_back(line);
  return folders;
}

}  // namespace wg
