// On Windows there is no stand-in for nvcc, since a course's own build needs Linux's tools.
#include "compile/toolchain/toolchain.hpp"

namespace wg {
namespace {

[[noreturn]] void refuse_stand_in() {
  throw std::runtime_error(
      "`exec` needs Linux. Give the program's files to `warpglass run`, or run `wsl --install` to "
      "get WSL2 and install warpglass's Linux wheel there.");
}

}  // namespace

int exec_with_stand_in_nvcc(const std::vector<std::string>& /*command*/) {
  refuse_stand_in();
}

bool is_stand_in_nvcc(const std::filesystem::path& /*started_as*/) {
  return false;
}

int run_stand_in_nvcc(const std::vector<std::string>& /*arguments*/) {
  refuse_stand_in();
}

bool is_emulated_executable(const std::filesystem::path& /*path*/) {
  return false;
}

}  // namespace wg
