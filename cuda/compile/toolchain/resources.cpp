#include "compile/toolchain/resources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/compile.hpp"
#include "compile/compiler_log.hpp"
#include "compile/nvrtc.hpp"
#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "platform/child.hpp"

namespace wg::toolchain {
namespace {

constexpr int max_static_shared_bytes = 48 * 1024;
constexpr std::chrono::seconds max_assembling_time{120};

/// NVRTC has the assembler, but takes only C++. So the PTX goes into an `asm` statement that ends
/// the kernel which it is in, and starts another for the closing brace.
std::string as_cuda_source(const std::vector<std::string_view>& ptx) {
  std::string source = R"(extern "C" __global__ void warpglass_before() { asm volatile("ret; }\n")";
  for (const std::string_view line : ptx) {
    const Words words = split(line, " \t");
    const Words left_out = {".version", ".target", ".address_size", ".loc", ".file", ".section"};
    source += "\n\"";
    if (!words.empty() && std::ranges::count(left_out, words[0]) == 0) {
      for (const char letter : line) {
        if (letter == '"' || letter == '\\') source += '\\';
        // A carriage return in the program's own `asm` must not end the string.
        source += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
      }
    }
    source += "\\n\"";
  }
  return source + "\n\".entry warpglass_after() {\"); }\n";
}

/// The assembler's log for the kernels of these `symbols`, which are separated by commas. It is
/// empty where there is no assembler, or it takes too long.
std::string assemble(const std::vector<std::string_view>& ptx, const std::string& symbols,
                     const Workshop& workshop) {
  if (symbols.empty() || compiler_info().version == 0) return {};
  NvrtcInput input{.text = as_cuda_source(ptx),
                   .options = {fmt::format("-arch=sm_{}", reference_arch), "--ptxas-options=-v",
                               "--ptxas-options=--entry=" + symbols}};
  if (compiler_info().version >= 12090) input.options.emplace_back("--no-cache");
  if (const int most = workshop.options().max_registers; most > 0) {
    input.options.push_back(fmt::format("--maxrregcount={}", most));
  }
  try {
    return ask_nvrtc(input, std::chrono::steady_clock::now() + max_assembling_time, workshop.stop())
        .log;
  } catch (const ChildError& error) {
    if (error.kind == ChildError::Kind::Stopped) throw BuildFailure{};
    return {};
  }
}

/// The memory is what the kernel's own text names, and the registers are a usual number.
KernelResources estimated_resources(std::string_view ptx, const std::string& symbol) {
  constexpr int usual_registers = 32;
  const std::string_view body = between(ptx, ".entry " + symbol + "(", "\n}\n");
  // clang declares an array as bytes, `.b8 tile[128]`, and anything else by its bits, `.u32 count`.
  const auto bytes_of_line = [](std::string_view line) {
    const std::int64_t bits = number_at(line.substr(line.rfind(" .") + 3));
    return static_cast<int>(contains(line, "[") ? number_at(between(line, "[", "]")) : bits / 8);
  };
  KernelResources resources{.registers = usual_registers};
  for (std::size_t at = 0; (at = ptx.find(".shared .align ", at)) != npos; ++at) {
    const std::string_view line = ptx.substr(at, ptx.find(';', at) - at);
    const std::string_view name = between(line.substr(line.rfind(' ')), " ", "[");
    if (contains(body, name)) resources.static_shared_bytes += bytes_of_line(line);
  }
  resources.local_bytes =
      static_cast<int>(number_at(between(between(body, "__local_depot", ";"), "[", "]")));
  return resources;
}

}  // namespace

void find_resources(Program& program, const Paths& paths, Workshop& workshop) {
  // A library's kernels are left out, since one of Thrust's sorts would take many seconds.
  std::string own_symbols;
  for (const Signature& kernel : program.kernels) {
    if (kernel.start.line > 0) own_symbols += (own_symbols.empty() ? "" : ",") + kernel.symbol;
  }
  const std::string log = assemble(lines_of(program.ptx), own_symbols, workshop);
  for (Signature& kernel : program.kernels) {
    kernel.resources = resources_in_log(log, kernel.symbol);
    if (kernel.resources.registers == 0)
      kernel.resources = estimated_resources(program.ptx, kernel.symbol);
    if (kernel.resources.static_shared_bytes <= max_static_shared_bytes) continue;
    workshop.fail(paths[kernel.start.file], kernel.start.line,
                  fmt::format("`{}` has {} bytes of `__shared__` variables, and the most is {}. "
                              "Use smaller tiles, or dynamic shared memory.",
                              kernel.name, grouped(kernel.resources.static_shared_bytes),
                              grouped(max_static_shared_bytes)));
  }
  // A mistake in the program's own `asm`, or too much constant memory.
  for (const char* label : {"error   : ", "fatal   : "}) {
    const std::string_view cause = between(log, label, "\n");
    if (!cause.empty())
      workshop.fail(paths[0], 0,
                    fmt::format("NVIDIA's assembler refuses the device code: {}.", cause));
  }
}

Place place_in_ptx(const Program& program, const std::vector<std::string_view>& lines,
                   std::size_t index) {
  while (index < lines.size() && !lines[index].starts_with("\t.loc\t")) --index;
  if (index >= lines.size()) return {};
  const Words words = split(lines[index], " \t");
  for (const std::string_view line : lines) {
    if (!line.starts_with("\t.file\t" + words.at(1) + " ")) continue;
    const auto file =
        std::ranges::find(program.files, between(line, "\"", "\""), &SourceFile::name);
    if (file == program.files.end()) break;
    return {static_cast<int>(file - program.files.begin()),
            static_cast<int>(number_at(words.at(2)))};
  }
  return {};
}

}  // namespace wg::toolchain
