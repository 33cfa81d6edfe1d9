#include "runtime/recompile.hpp"

#include <algorithm>
#include <cstring>

#include "compile/compile.hpp"

namespace wg {
namespace {

bool holds_address(std::span<const std::byte> bytes, const std::vector<Buffer>& buffers) {
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= bytes.size();
       at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    const auto is_in = [&](const Buffer& buffer) {
      return word - buffer.address <= static_cast<std::uint64_t>(buffer.bytes());
    };
    if (std::ranges::any_of(buffers, is_in)) return true;
  }
  return false;
}

/// A GPU would have the buffers at other addresses, so such a pointer would lead nowhere.
bool has_stored_pointers(const Plan& plan) {
  const std::vector<Argument>& arguments = plan.launches[0].arguments;
  for (int i = 0; i < std::ssize(plan.buffers); ++i) {
    if (plan.buffers[i].symbol.empty() && std::ranges::count(arguments, i, &Argument::buffer) == 0)
      return true;
  }
  return plan.program(0).ptx.find(".callprototype") != std::string::npos ||
         std::ranges::any_of(
             arguments,
             [&](const Argument& each) { return holds_address(each.value, plan.buffers); }) ||
         std::ranges::any_of(plan.buffers, [&](const Buffer& each) {
           return each.contents && holds_address(each.contents->bytes(), plan.buffers);
         });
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

std::string recompile_with_nvrtc(Plan& plan, const std::vector<std::string>& flags) {
  if (has_stored_pointers(plan)) return "it uses pointers that are stored in its data";
  const Program& clangs = plan.program(0);
  const std::string& name = plan.launches[0].kernel;
  constexpr const char* unnamed =
      "NVRTC cannot compile its kernel by name, as happens with a lambda or a library's kernel";
  ProgramPtr program;
  try {
    program = compile({.files = clangs.files, .defines = macros_in(flags), .kernels = {name}});
  } catch (const KernelError&) {
    return unnamed;
  }
  const Signature* kernel = program->find_kernel(name);
  if (kernel == nullptr || kernel->parameters.size() != plan.launches[0].arguments.size())
    return unnamed;

  // The two compilers give some variables different symbols.
  std::vector<Buffer> buffers = plan.buffers;
  for (Buffer& buffer : buffers) {
    if (buffer.symbol.empty()) continue;
    const auto before = std::ranges::find(clangs.variables, buffer.symbol, &Variable::symbol);
    const auto after = before == clangs.variables.end()
                           ? program->variables.end()
                           : std::ranges::find(program->variables, before->name, &Variable::name);
    if (after == program->variables.end() && before != clangs.variables.end()) {
      return "NVRTC's build lacks the variable `" + before->name + "`";
    }
    // What the source does not declare is a constant of the compiler's own, such as a string.
    buffer.symbol = after == program->variables.end() ? "" : after->symbol;
  }
  plan.buffers = std::move(buffers);
  plan.programs = {program};
  return "";
}

}  // namespace wg
