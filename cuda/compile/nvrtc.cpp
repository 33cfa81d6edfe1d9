#include "compile/nvrtc.hpp"

#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>

#include "compile/compile.hpp"
#include "compile/cuda_homes.hpp"
#include "platform/folders.hpp"
#include "platform/shared_library.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_nvrtc = 12010;

struct Nvrtc {
  SharedLibrary library;
  CompilerInfo info;
};

/// Calls NVRTC's function of that name, with the types that its header declares.
#define WG_NVRTC(nvrtc, function) reinterpret_cast<decltype(&(function))>((nvrtc).find(#function))

/// The file in `folder` whose name starts so and has the highest version; empty for none.
fs::path newest_file(const fs::path& folder, std::string_view start) {
  fs::path newest;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    const std::string name = at->path().filename().string();
    // On Windows, a second build of the library lies beside it.
    if (name.starts_with(start) && !name.ends_with(".alt.dll"))
      newest = std::max(newest, at->path());
  }
  return newest;
}

struct NvrtcCandidate {
  fs::path library;  ///< a bare name is for the loader's own search
  CudaHome home;
};

/// In the order to try them.
std::vector<NvrtcCandidate> nvrtc_candidates() {
  std::vector<NvrtcCandidate> candidates;
  for (const CudaHome& home : cuda_homes()) {
    for (const fs::path& folder : home.find(
             {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "bin/x64", "bin"})) {
      const fs::path library = newest_file(folder, nvrtc_library);
      if (!library.empty()) candidates.push_back({library, home});
    }
    if (!chosen_cuda_folder().empty()) return candidates;
  }
  for (const char* name : nvrtc_names) candidates.push_back({name});
  return candidates;
}

/// Where the home is not known, they are in PREFIX/include for a library in or below PREFIX/lib.
std::vector<std::string> headers_of(CudaHome home, const fs::path& library) {
  for (const char* way : {"..", "../.."}) {
    if (home.find({"include/cuda_fp16.h"}).empty()) home = {{library.parent_path() / way}};
  }
  std::vector<std::string> folders;
  if (home.find({"include/cuda_fp16.h"}).empty()) return folders;
  for (const fs::path& folder : home.find({"include", "include/cccl"}))
    folders.push_back(name_for_nvrtc(folder));
  return folders;
}

Nvrtc open_nvrtc() {
  std::string causes;
  for (const auto& [candidate, home] : nvrtc_candidates()) {
    // The compiler opens its built-ins by their bare name, which may be on no search path.
    const fs::path builtins = newest_file(candidate.parent_path(), nvrtc_builtins_library);
    const SharedLibrary loaded_builtins =
        builtins.empty() ? SharedLibrary() : SharedLibrary(builtins);
    const SharedLibrary nvrtc(candidate);
    if (WG_NVRTC(nvrtc, nvrtcVersion) == nullptr) {
      const std::string cause =
          nvrtc.is_loaded() ? candidate.string() + " is not NVRTC" : nvrtc.problem();
      if (candidate.has_parent_path()) causes += fmt::format(" ({})", cause);
      continue;
    }
    int major = 0;
    int minor = 0;
    WG_NVRTC(nvrtc, nvrtcVersion)(&major, &minor);
    CompilerInfo info{.version = major * 1000 + minor * 10};
    if (info.version < oldest_nvrtc) {
      causes += fmt::format(" ({} is {}.{})", candidate.string(), major, minor);
      continue;
    }
    info.library = nvrtc.file().string();
    info.include_folders = headers_of(home, info.library);
    int count = 0;
    WG_NVRTC(nvrtc, nvrtcGetNumSupportedArchs)(&count);
    info.archs.resize(count);
    WG_NVRTC(nvrtc, nvrtcGetSupportedArchs)(info.archs.data());
    return {nvrtc, info};
  }
  if (const fs::path chosen = chosen_cuda_folder(); !chosen.empty())
    causes += fmt::format(" in WARPGLASS_CUDA_HOME, {}", chosen.string());
  return {
      .info = {.problem = fmt::format(
                   "there is no NVRTC 12.1 or newer{}. Install the CUDA Toolkit, or fetch the "
                   "compiler with scripts/fetch-cuda, and set WARPGLASS_CUDA_HOME to its folder",
                   causes)}};
}

const Nvrtc& the_nvrtc() {
  static const Nvrtc nvrtc = open_nvrtc();
  return nvrtc;
}

}  // namespace

const CompilerInfo& compiler_info() {
  return the_nvrtc().info;
}

std::string compiler_identity() {
  std::error_code error;
  return fmt::format("{} {}", compiler_info().version,
                     fs::file_size(compiler_info().library, error));
}

NvrtcOutput run_nvrtc(const NvrtcInput& input) {
  const SharedLibrary& nvrtc = the_nvrtc().library;
  if (!nvrtc.is_loaded()) return {.log = compiler_info().problem};
  nvrtcProgram program = nullptr;
  WG_NVRTC(nvrtc, nvrtcCreateProgram)(&program, input.text.c_str(), prelude_label, 0, nullptr,
                                      nullptr);
  for (const std::string& name : input.names) {
    WG_NVRTC(nvrtc, nvrtcAddNameExpression)(program, name.c_str());
  }
  std::vector<const char*> options;
  options.reserve(input.options.size());
  for (const std::string& option : input.options) options.push_back(option.c_str());
  const nvrtcResult result = WG_NVRTC(nvrtc, nvrtcCompileProgram)(
      program, static_cast<int>(options.size()), options.data());

  const auto fetch = [&](auto get_size, auto get) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    if (size > 0) get(program, bytes.data());
    return bytes;
  };
  NvrtcOutput output{.compiled = result == NVRTC_SUCCESS};
  output.log = fetch(WG_NVRTC(nvrtc, nvrtcGetProgramLogSize), WG_NVRTC(nvrtc, nvrtcGetProgramLog));
  std::erase(output.log, '\0');
  output.is_repeatable = output.compiled || (result == NVRTC_ERROR_COMPILATION &&
                                             output.log.find("catastrophic") == std::string::npos &&
                                             output.log.find("): error") != std::string::npos);
  if (output.compiled) {
    output.ptx = fetch(WG_NVRTC(nvrtc, nvrtcGetPTXSize), WG_NVRTC(nvrtc, nvrtcGetPTX));
    std::erase(output.ptx, '\0');
    output.cubin = fetch(WG_NVRTC(nvrtc, nvrtcGetCUBINSize), WG_NVRTC(nvrtc, nvrtcGetCUBIN));
    for (const std::string& name : input.names) {
      const char* symbol = nullptr;
      WG_NVRTC(nvrtc, nvrtcGetLoweredName)(program, name.c_str(), &symbol);
      output.symbols.emplace_back(symbol != nullptr ? symbol : "");
    }
  } else if (result != NVRTC_ERROR_COMPILATION) {
    output.log += fmt::format("\nnvrtc: error: {}\n", WG_NVRTC(nvrtc, nvrtcGetErrorString)(result));
  }
  WG_NVRTC(nvrtc, nvrtcDestroyProgram)(&program);
  return output;
}

}  // namespace wg
