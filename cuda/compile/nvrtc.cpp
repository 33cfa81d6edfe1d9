#include "compile/nvrtc.hpp"

#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>

#include "compile/compile.hpp"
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
    if (at->path().filename().string().starts_with(start)) newest = std::max(newest, at->path());
  }
  return newest;
}

/// Libraries to try, in order. A bare name is for the loader's own search.
std::vector<fs::path> nvrtc_candidates() {
  std::vector<fs::path> libraries;
  std::error_code error;
  const auto look_in = [&](const fs::path& root) {
    for (const char* folder : {"lib64", "lib"}) {
      const fs::path library = newest_file(root / folder, nvrtc_library);
      if (!library.empty()) libraries.push_back(fs::absolute(library, error));
    }
  };
  if (const char* chosen = std::getenv("WARPGLASS_CUDA_HOME"); chosen != nullptr && *chosen != 0) {
    look_in(chosen);
    return libraries;
  }
  look_in(own_executable().parent_path().parent_path() / "lib/warpglass");
  if (fs::exists(WG_NVRTC_OF_BUILD, error)) libraries.emplace_back(WG_NVRTC_OF_BUILD);
  look_in(usual_cuda_folder());
  for (const int major : {13, 12})
    libraries.emplace_back(fmt::format("{}.{}", nvrtc_library, major));
  return libraries;
}

/// In PREFIX/include, for a library in PREFIX/lib or in a folder of that.
std::vector<std::string> headers_beside(const fs::path& library) {
  std::error_code error;
  for (const char* way : {"../include", "../../include"}) {
    const fs::path folder = fs::weakly_canonical(library.parent_path() / way, error);
    if (fs::exists(folder / "cuda_fp16.h", error)) return {folder, folder / "cccl"};
  }
  return {};
}

Nvrtc open_nvrtc() {
  std::string causes;
  for (const fs::path& candidate : nvrtc_candidates()) {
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
    info.library = nvrtc.file();
    info.include_folders = headers_beside(info.library);
    int count = 0;
    WG_NVRTC(nvrtc, nvrtcGetNumSupportedArchs)(&count);
    info.archs.resize(count);
    WG_NVRTC(nvrtc, nvrtcGetSupportedArchs)(info.archs.data());
    return {nvrtc, info};
  }
  const char* chosen = std::getenv("WARPGLASS_CUDA_HOME");
  if (chosen != nullptr && *chosen != 0)
    causes += fmt::format(" in WARPGLASS_CUDA_HOME, {}", chosen);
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
