#include "runtime/recompile.hpp"

#include <algorithm>

#include "compile/compile.hpp"
#include "emulator/emulator.hpp"
#include "ptx/flow.hpp"

namespace wg {
namespace {

/// What the launch relies on that only the emulator's run of the program has made; empty for
/// nothing. Pointers to data are no such thing, since a GPU's runner changes them.
std::string why_bound_to_emulator(const Plan& plan) {
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  for (const ptx::Function* function : launch.functions()) {
    for (const ptx::Instruction& instruction : function->instructions) {
      if (ptx::uses_texture_unit(instruction))
        return "it uses a texture or a surface that the program made";
      const auto names_free = [](const ptx::Operand& operand) { return operand.name == "free"; };
      if (instruction.opcode == "call" && std::ranges::any_of(instruction.operands, names_free))
        return "it calls `free`, perhaps on what an earlier launch allocated";
    }
  }
  return "";
}

std::map<std::string, std::string> macros_in(const std::vector<std::string>& flags) {
  std::map<std::string, std::string> macros;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (!flags[i].starts_with("-D")) continue;
    const std::string text = flags[i] == "-D" ? flags.at(i + 1) : flags[i].substr(2);
    const std::size_t equals = text.find('=');
    macros[text.substr(0, equals)] = equals == std::string::npos ? "1" : text.substr(equals + 1);
  }
  return macros;
}

}  // namespace

std::string recompile_with_nvrtc(Plan& plan, const std::vector<std::string>& flags,
                                 const std::stop_token& stop) {
  const auto keeps_clangs = [](const std::string& why) {
    return why + ". So it keeps clang's code, which may differ from NVIDIA's";
  };
  if (plan.program(0).ptx.find(".callprototype") != std::string::npos)
    return keeps_clangs("it calls functions through pointers, as virtual functions do");
  const Program& clangs = plan.program(0);
  const std::string& name = plan.launches[0].kernel;
  constexpr const char* unnamed =
      "NVRTC cannot compile its kernel by name, as happens with a lambda or a library's kernel";
  ProgramPtr program;
  try {
    program =
        compile({.files = clangs.files, .defines = macros_in(flags), .kernels = {name}}, stop);
  } catch (const KernelError&) {
    return keeps_clangs(unnamed);
  }
  if (!program) return "its compiler was stopped";
  const Signature* kernel = program->find_kernel(name);
  if (kernel == nullptr || kernel->parameters.size() != plan.launches[0].arguments.size())
    return keeps_clangs(unnamed);

  // The two compilers give some variables different symbols.
  std::vector<Buffer> buffers = plan.buffers;
  for (Buffer& buffer : buffers) {
    if (buffer.symbol.empty()) continue;
    const auto before = std::ranges::find(clangs.variables, buffer.symbol, &Variable::symbol);
    const auto after = before == clangs.variables.end()
                           ? program->variables.end()
                           : std::ranges::find(program->variables, before->name, &Variable::name);
    if (after == program->variables.end() && before != clangs.variables.end()) {
      return keeps_clangs("NVRTC's build lacks the variable `" + before->name + "`");
    }
    // What the source does not declare is a constant of the compiler's own, such as a string.
    buffer.symbol = after == program->variables.end() ? "" : after->symbol;
  }
  std::string why_not_on_gpu = why_bound_to_emulator(plan);
  plan.buffers = std::move(buffers);
  plan.programs = {program};
  return why_not_on_gpu;
}

}  // namespace wg
