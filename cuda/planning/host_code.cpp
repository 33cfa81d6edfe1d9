#include "planning/host_code.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace wg {
namespace {

constexpr std::size_t code_columns = 64;

/// `start(a, b, c);`, broken after a comma where a line would be too long.
std::string call_text(const std::string& start, const std::vector<std::string>& arguments) {
  std::string text = start + "(";
  const std::size_t indent = text.size() < code_columns / 4 ? text.size() : 4;
  std::size_t line_start = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (i > 0) text += ',';
    if (text.size() - line_start + arguments[i].size() + 3 > code_columns &&
        (i > 0 || indent == 4)) {
      line_start = text.size() + 1;
      text += "\n" + std::string(indent, ' ');
    } else if (i > 0) {
      text += ' ';
    }
    text += arguments[i];
  }
  return text + ");";
}

}  // namespace

std::string host_code(const Launch& launch, const Signature& kernel, const LaunchLines& lines) {
  const Dim3 block = launch.block;
  std::vector<std::string> sides{std::to_string(block.x)};
  if (block.y > 1 || block.z > 1) sides.push_back(std::to_string(block.y));
  if (block.z > 1) sides.push_back(std::to_string(block.z));
  std::vector<std::string> blocks;
  for (const Expression& side : lines.blocks->value) blocks.push_back(side.as_code());

  std::string text = fmt::format("{}\n{}  // {}\n", call_text("dim3 block", sides),
                                 call_text("dim3 grid", blocks), to_text(launch.grid));
  if (lines.shared_bytes) {
    text += fmt::format("size_t shared =  // {} bytes\n    {};\n", grouped(launch.shared_bytes),
                        lines.shared_bytes->value.as_code());
  }
  if (lines.opts_in_to_shared()) {
    text += call_text("cudaFuncSetAttribute",
                      {launch.kernel, "cudaFuncAttributeMaxDynamicSharedMemorySize", "shared"}) +
            "\n";
  }
  if (launch.is_cooperative) {
    std::string addresses;
    for (const std::string& name : names_of(kernel.parameters))
      addresses += (addresses.empty() ? "&" : ", &") + name;
    return fmt::format("{}void* arguments[] = {{{}}};\n{}\n", text, addresses,
                       call_text("cudaLaunchCooperativeKernel",
                                 {"(void*)" + launch.kernel, "grid", "block", "arguments",
                                  lines.shared_bytes ? "shared" : "0"}));
  }
  const char* shape = lines.shared_bytes ? "<<<grid, block, shared>>>" : "<<<grid, block>>>";
  return text + call_text(launch.kernel + shape, names_of(kernel.parameters)) + "\n";
}

}  // namespace wg
