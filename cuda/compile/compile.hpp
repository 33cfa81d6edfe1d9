// Kernel text to a `Program`, with NVRTC.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <stop_token>

#include "core/program.hpp"

namespace wg {

constexpr std::size_t max_source_bytes = std::size_t{1} << 20;
constexpr int max_compile_seconds = 20;

struct CompileRequest {
  /// The main file, which may be a whole program; then any included ones that are at hand.
  std::vector<SourceFile> files;
  /// Where other includes are looked for, here and below. Empty for nowhere.
  std::filesystem::path folder;
  /// Macros by name. Each replaces the text's own `#define`.
  std::map<std::string, std::string> defines;
  /// Instances of templates, "matmul<16>". Every kernel that is no template is compiled anyway,
  /// and with none named here, so is each template as the text's own host code first launches it.
  /// A template's bare name asks for that instance too.
  std::vector<std::string> kernels;
  bool as_written = false;  ///< -G, which gives only PTX
  std::vector<int> archs;   ///< to make machine code for, beside `reference_arch`

  /// Above 0, each block also notes its SM and its times, in kernels held to this many registers.
  /// The launcher sets the variable `stamps_symbol` to an array of one `BlockStamp` a block.
  int stamped_registers = 0;

  int max_seconds = max_compile_seconds;

  /// Whether headers near `folder` may be read too, such as ../common/helper.h.
  bool reads_nearby = false;

  bool operator==(const CompileRequest&) const = default;
};

constexpr const char* stamps_symbol = "warpglass_stamps";

/// Where and when one block ran. The array starts as zeros, and is in `Dim3::number_of` order.
struct BlockStamp {
  unsigned long long start_ns;
  unsigned long long end_ns;
  unsigned sm;
};

/// "blur.cu:7:12: error: ...", as a compiler prints it.
std::string to_text(const Diagnostic& diagnostic);

/// A kernel file that cannot be used. `what()` has a line for each diagnostic.
class KernelError : public std::runtime_error {
 public:
  explicit KernelError(std::vector<Diagnostic> diagnostics);
  KernelError(const std::string& file, int line, const std::string& message);
  std::vector<Diagnostic> diagnostics;
  bool is_timeout = false;  ///< the compiler took too long, which a busy machine may explain
};

/// From the cache, or else compiled in a child process. Safe on any thread. Throws `KernelError`,
/// also where there is no compiler; returns null if asked to stop.
ProgramPtr compile(const CompileRequest& request, const std::stop_token& stop = {});

/// The newest of the program's architectures whose code a card of `arch` runs: sm_80's runs on
/// sm_86, but not on sm_90.
std::optional<int> best_arch(const Program& program, int arch);

/// The request that made `program`, to change and compile again. It needs no folder.
CompileRequest request_of(const Program& program);

/// What the child process of `compile` runs.
constexpr const char* compiler_role = "compiler";
int serve_compiler();

struct CompilerInfo {
  int version = 0;  ///< as CUDA writes it: 12090 for 12.9; 0 where there is none
  std::string library;
  std::vector<std::string> include_folders;  ///< of CUDA's headers
  std::vector<int> archs;  ///< that it makes machine code for; `CompileRequest::archs` drops others
  std::string problem;     ///< why there is none, and what to install
};

const CompilerInfo& compiler_info();

}  // namespace wg
