// Stands in for the toolchain and the device on Windows, where whole programs do not run.
#include "compile/toolchain/toolchain.hpp"
#include "runtime/program_run.hpp"
#include "runtime/recompile.hpp"

namespace wg {
namespace {

[[noreturn]] void refuse_programs() {
  throw std::runtime_error(
      "Whole programs do not run on Windows itself. Run `wsl --install` to get WSL2, and install "
      "warpglass's Linux wheel there. To check only a kernel here, add --kernel NAME.");
}

}  // namespace

BuiltProgram build_program(const BuildRequest& /*request*/, const std::stop_token& /*stop*/) {
  refuse_programs();
}

int exec_with_stand_in_nvcc(const std::vector<std::string>& /*command*/) {
  refuse_programs();
}

bool is_stand_in_nvcc(const std::filesystem::path& /*started_as*/) {
  return false;
}

int run_stand_in_nvcc(const std::vector<std::string>& /*arguments*/) {
  refuse_programs();
}

bool is_emulated_executable(const std::filesystem::path& /*path*/) {
  return false;
}

ProgramRun run_program(const RunRequest& /*request*/, const std::stop_token& /*stop*/) {
  refuse_programs();
}

std::string recompile_with_nvrtc(Plan& /*plan*/, const std::vector<std::string>& /*flags*/,
                                 const std::stop_token& /*stop*/) {
  refuse_programs();
}

}  // namespace wg
