#include "gpu/machine_code.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wg {

ProgramPtr CardBuilds::loadable(const ProgramPtr& program, const std::stop_token& stop) {
  if (best_arch(*program, arch_)) return program;
  return remembered(program->hash, [&] { return compile_for_card(program, stop); });
}

Plan CardBuilds::loadable(Plan plan, const std::stop_token& stop) {
  for (ProgramPtr& program : plan.programs) program = loadable(program, stop);
  return plan;
}

Plan CardBuilds::stamped(Plan plan, int pass, int registers, const std::stop_token& stop) {
  const Program& timed = plan.program(pass);
  plan.programs.push_back(remembered(fmt::format("{} {}", timed.hash, registers), [&] {
    CompileRequest request = request_of(timed);
    request.stamped_registers = registers;
    request.archs.clear();
    if (const auto arch = best_arch(timed, arch_)) request.archs.push_back(*arch);
    try {
      return compile(request, stop);
    } catch (const KernelError& error) {
      throw LaunchError(fmt::format(
          "The build that notes where each block runs did not compile: {}", error.what()));
    }
  }));
  plan.launches.at(pass).program = static_cast<int>(plan.programs.size()) - 1;
  return plan;
}

ProgramPtr CardBuilds::compile_for_card(const ProgramPtr& program,
                                        const std::stop_token& stop) const {
  CompileRequest request = request_of(*program);
  request.archs = {arch_};
  std::string why = "the compiler does not know it";
  try {
    ProgramPtr built = compile(request, stop);
    if (!built || best_arch(*built, arch_)) return built;
  } catch (const KernelError& error) {
    why = error.what();
  }
  if (arch_ < reference_arch) {
    throw LaunchError(
        fmt::format("The kernel did not compile for this card (sm_{}): {}", arch_, why));
  }
  const int compiler_version = compiler_info().version;
  if (driver_version_ >= compiler_version) return program;
  throw LaunchError(fmt::format(
      "CUDA {0} makes no machine code for this card (sm_{1}), and the NVIDIA driver, which "
      "supports CUDA {2}, cannot compile its PTX. Update the driver to one for CUDA {0} or newer.",
      cuda_version_text(compiler_version), arch_, cuda_version_text(driver_version_)));
}

ProgramPtr CardBuilds::remembered(const std::string& key, const std::function<ProgramPtr()>& make) {
  constexpr std::size_t most_builds = 64;
  const auto found = std::ranges::find(builds_, key, &decltype(builds_)::value_type::first);
  if (found != builds_.end()) {
    builds_.splice(builds_.begin(), builds_, found);
  } else {
    ProgramPtr made = make();
    if (!made) throw LaunchError("The launch was stopped.");
    builds_.emplace_front(key, std::move(made));
    if (builds_.size() > most_builds) builds_.pop_back();
  }
  return builds_.front().second;
}

}  // namespace wg
