// Builds whole CUDA programs with clang, as executables that run in the emulator.
#pragma once

#include <filesystem>
#include <stop_token>

#include "core/finding.hpp"
#include "core/program.hpp"

namespace wg {

struct BuildRequest {
  std::vector<std::filesystem::path> sources;  ///< .cu, .cpp and .c files
  std::vector<std::string> flags;              ///< as nvcc takes them
  int arch = reference_arch;                   ///< of the card
  bool confined = true;
  /// Whether a confined compiler may read headers near the source, such as ../common/helper.h.
  bool reads_nearby = true;
  bool wants_unoptimized = true;
  std::filesystem::path top_folder;  ///< may be read too, beside the sources' own
  /// Where this is given, the result goes there and not into the cache. If it ends in ".o", the one
  /// source is compiled and not linked.
  std::filesystem::path output;
  /// Builds with an `output` that share this folder compile CUDA's headers only once.
  std::filesystem::path prelude_folder;
  /// Stands in for what the first source holds, as when that has unsaved changes or does not exist.
  std::optional<std::string> main_text;
};

struct BuiltProgram {
  std::filesystem::path executable;  ///< empty where there are faults, or after a stop
  std::vector<Finding> faults;
  std::vector<Finding> warnings;
};

/// From the cache, if nothing that the program was made of has changed. Throws
/// `std::runtime_error` for a bad flag, and where clang is missing, which says what to install.
BuiltProgram build_program(const BuildRequest& request, const std::stop_token& stop = {});

/// Runs the command with a stand-in for the CUDA Toolkit, and returns its exit code.
int exec_with_stand_in_nvcc(const std::vector<std::string>& command);

/// Whether this process was started under the name of the stand-in, `nvcc`.
bool is_stand_in_nvcc(const std::filesystem::path& started_as);
/// Does what nvcc would do with these arguments, and returns the exit code.
int run_stand_in_nvcc(const std::vector<std::string>& arguments);

/// Whether the file is an executable that links warpglass's runtime library.
bool is_emulated_executable(const std::filesystem::path& path);

/// Whether this source text has a definition of `main` that is not commented out or under `#if 0`.
bool defines_main(const std::string& text);

/// lib/warpglass, in the build's folder or in the installed tree.
std::filesystem::path runtime_folder();

/// The kernels and variables of one .cu file, or of all files that were compiled with -rdc.
struct DeviceCode {
  Program optimized;
  /// In this build, kernels from a library's headers, such as Thrust's, do nothing.
  std::optional<Program> unoptimized;
};

/// 90 for a program that was built for sm_90.
int compiled_arch(const Program& program);

/// Reads what an executable has in place of a GPU binary, after its 8-byte length. The bytes need
/// not be trusted: this throws `std::runtime_error` where they make no sense.
DeviceCode read_device_code(std::string_view bytes);

}  // namespace wg
