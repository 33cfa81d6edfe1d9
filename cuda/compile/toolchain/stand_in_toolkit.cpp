#include "compile/toolchain/stand_in_toolkit.hpp"

#include <fmt/core.h>

#include <random>

#include "compile/hash.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "compile/toolchain/tools.hpp"
#include "platform/folders.hpp"
#include "platform/process.hpp"

namespace wg {
namespace toolchain {
namespace {

/// Of two headers with one name, the one that is linked first stays.
void link_headers(const fs::path& from, const fs::path& to) {
  std::error_code error;
  for (const fs::path& header : fs::directory_iterator(from, error)) {
    const std::string name = header.filename();
    if (name != "omp.h") fs::create_symlink(header, to / name, error);
  }
}

void lay_out_toolkit(const fs::path& root) {
  const Tools& found = tools();
  for (const char* folder : {"bin", "include", "lib64/stubs", "nvvm/libdevice"})
    fs::create_directories(root / folder);
  fs::create_symlink(own_executable(), root / "bin/nvcc");
  fs::create_directory_symlink("lib64", root / "lib");
  fs::create_symlink(found.libdevice, root / "nvvm/libdevice/libdevice.10.bc");
  fs::create_symlink(found.own_headers / "cuda_profiler_api.h",
                     root / "include/cuda_profiler_api.h");
  for (const fs::path& folder : found.cuda_headers) link_headers(folder, root / "include");
  link_headers(found.fallback_headers, root / "include");

  // A linker takes a script in place of a library.
  std::string script = fmt::format("INPUT(\"{}\")\n", found.runtime_library.string());
  if (!found.openmp_library.empty())
    script += fmt::format("INPUT(AS_NEEDED(\"{}\"))\n", found.openmp_library.string());
  for (const char* name :
       {"cudart.so", "cudart_static.a", "cudadevrt.a", "culibos.a", "cuda.so", "cublas.so",
        "cublasLt.so", "cublas_static.a", "curand.so", "curand_static.a", "nvToolsExt.so"}) {
    write_file(root / "lib64" / fmt::format("lib{}", name), script);
  }
}

/// Returns whether it is there afterwards. The folder appears only once it is whole.
bool make_toolkit(const fs::path& root) {
  if (is_file(root / "bin/nvcc")) return true;
  std::error_code error;
  const fs::path draft = root.parent_path() / fmt::format("draft-{}", std::random_device()());
  if (!fs::create_directories(draft, error)) return false;
  lay_out_toolkit(draft);
  fs::rename(draft, root, error);
  fs::remove_all(draft, error);
  return is_file(root / "bin/nvcc");
}

std::string list_starting_with(const fs::path& folder, const char* variable) {
  const char* rest = std::getenv(variable);
  return folder.string() + (rest != nullptr && *rest != 0 ? std::string(":") + rest : "");
}

}  // namespace

fs::path stand_in_toolkit() {
  const Tools& found = tools();
  const std::string name =
      hash_of(fmt::format("{} {} {}", own_executable().string(),
                          found.cuda_headers.front().string(), found.openmp_library.string()))
          .substr(0, 12);
  fs::path root = cache_folder() / "toolkits" / name;
  if (!cache_folder().empty() && make_toolkit(root)) return root;
  static const ScratchFolder until_exit;
  root = until_exit.path() / name;
  if (!make_toolkit(root)) throw std::runtime_error("cannot write " + root.string());
  return root;
}

}  // namespace toolchain

int exec_with_stand_in_nvcc(const std::vector<std::string>& command) {
  using namespace toolchain;
  const fs::path root = stand_in_toolkit();
  ProcessRequest request{.command = command, .captures = false};
  for (const char* name :
       {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_INSTALL_PATH", "CUDAToolkit_ROOT"}) {
    request.environment[name] = root;
  }
  request.environment["CUDACXX"] = root / "bin/nvcc";
  // The last three help where a Makefile names a toolkit's folders that are not there.
  for (const auto& [name, folder] : {std::pair{"PATH", "bin"},
                                     {"LIBRARY_PATH", "lib64"},
                                     {"C_INCLUDE_PATH", "include"},
                                     {"CPLUS_INCLUDE_PATH", "include"}}) {
    request.environment[name] = list_starting_with(root / folder, name);
  }
  if (command.at(0) == "nvcc") request.command[0] = root / "bin/nvcc";
  return run_process(request).exit_status();
}

}  // namespace wg
