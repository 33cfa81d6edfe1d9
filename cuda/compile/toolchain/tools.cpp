#include "compile/toolchain/tools.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include <algorithm>

#include "compile/cuda_homes.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "compile/toolchain/zig.hpp"
#include "platform/folders.hpp"

namespace wg {
namespace toolchain {
namespace {

constexpr int oldest_clang = 19;
constexpr int newest_named_clang = 30;
/// The runtime library has this version's structures and calls.
constexpr int runtime_major = CUDA_VERSION / 1000;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The folder of its headers tells a clang's version, so it need not be started.
bool take_clang(const fs::path& program, Tools& found) {
  if (!is_file(program)) return false;
  const fs::path clang = real_path(program);
  const fs::path root = clang.parent_path().parent_path();
  for (int version = newest_named_clang; version >= oldest_clang; --version) {
    for (const char* lib : {"lib", "lib64"}) {
      const fs::path headers = root / lib / "clang" / std::to_string(version) / "include";
      if (!is_file(headers / "__clang_cuda_runtime_wrapper.h")) continue;
      found.clang = {clang.string()};
      found.clang_root = root;
      found.clang_headers = found.cuda_wrappers = real_path(headers);
      return true;
    }
  }
  return false;
}

/// The oldest version goes first, since all of the supported systems have that one.
void find_clang(Tools& found) {
  // A clang that is installed on Windows builds for Microsoft's libraries, which may be missing.
  if (programs_are_for_windows) {
    if (take_zig(found)) return;
    throw std::runtime_error(
        "Running a whole program needs a compiler. Install Python, and then warpglass's wheel "
        "with: pip install \"warpglass[run]\"");
  }
  const std::string chosen = setting("WARPGLASS_CLANG");
  Words names;
  for (int version = oldest_clang; version <= newest_named_clang; ++version) {
    names.push_back(fmt::format("clang-{}", version));
  }
  names.emplace_back("clang");
  if (!chosen.empty()) names = {chosen};
  if (contains(chosen, "/") && take_clang(chosen, found)) return;
  for (const std::string& name : names) {
    for (const std::string& folder : split(setting("PATH") + ":/usr/bin", ":")) {
      if (fs::path(folder).is_absolute() && take_clang(fs::path(folder) / name, found)) return;
    }
  }
  if ((chosen.empty() || chosen == "zig") && take_zig(found)) return;
  if (!chosen.empty()) {
    throw std::runtime_error(fmt::format(
        "WARPGLASS_CLANG names `{}`, which is not clang {} or newer. Install one (on Debian or "
        "Ubuntu: sudo apt-get install clang-19), or unset the variable.",
        chosen, oldest_clang));
  }
  throw std::runtime_error(fmt::format(
      "Running a whole program needs clang {} or newer. Install it ({}on Debian or Ubuntu: sudo "
      "apt-get install clang-19).",
      oldest_clang,
      python_package_folders().empty() ? "" : "with no root: pip install 'warpglass[run]'; "));
}

fs::path first_file(const Paths& paths) {
  const auto found = std::ranges::find_if(paths, is_file);
  return found != paths.end() ? real_path(*found) : fs::path();
}

void find_cuda(Tools& found) {
  for (const CudaHome& home : cuda_homes()) {
    const std::string api = read_file(first_file(home.find({"include/cuda_runtime_api.h"})));
    const std::string_view rest = between(api, "#define CUDART_VERSION", "\n");
    const auto version = static_cast<int>(number_at(rest.substr(rest.rfind(' ') + 1)));
    // The second is where Debian's own package has it.
    found.libdevice = first_file(home.find(
        {"nvvm/libdevice/libdevice.10.bc", "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"}));
    if (version / 1000 != runtime_major || found.libdevice.empty()) continue;
    found.cuda_headers = home.find({"include"});
    found.cuda_major = version / 1000;
    found.cuda_minor = version % 1000 / 10;
    return;
  }
  throw std::runtime_error(fmt::format(
      "Running a whole program needs the headers and libdevice of CUDA {0}. Install the CUDA {0} "
      "Toolkit and set WARPGLASS_CUDA_HOME to its folder. If scripts/fetch-cuda made a folder "
      "build-cuda for an older warpglass, remove that and run scripts/run again.",
      runtime_major));
}

Tools find_tools() {
  Tools found;
  find_clang(found);
  find_cuda(found);
  found.openmp_library =
      first_file({runtime_folder() / "libomp.dll", found.clang_root / "lib/libomp.so.5",
                  found.clang_root / "lib/libomp.so", found.clang_root / "lib64/libomp.so",
                  fs::path(WG_SYSTEM_LIBRARIES) / "libomp.so.5"});
  found.runtime_library = runtime_folder() / runtime_library_name;
  found.own_headers = runtime_folder() / "toolchain/include";
  found.fallback_headers = runtime_folder() / "toolchain/fallback/include";
  for (const fs::path& part : {found.runtime_library, found.own_headers / "warpglass/prelude.h"}) {
    if (is_file(part)) continue;
    throw std::runtime_error(
        fmt::format("{} is missing. Build or install warpglass again.", part.string()));
  }
  return found;
}

}  // namespace

Paths Tools::readable() const {
  Paths paths = {clang_root,       clang_headers,  libdevice,
                 runtime_folder(), openmp_library, own_libraries};
  append(paths, cuda_headers);
  std::erase(paths, fs::path());
  return paths;
}

const Tools& tools() {
  static const Tools found = find_tools();
  return found;
}

}  // namespace toolchain

std::filesystem::path runtime_folder() {
  const std::filesystem::path folder = own_executable().parent_path();
  const bool is_beside = toolchain::is_file(folder / "lib/warpglass" / runtime_library_name);
  return (is_beside ? folder : folder.parent_path()) / "lib/warpglass";
}

}  // namespace wg
