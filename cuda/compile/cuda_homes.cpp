#include "compile/cuda_homes.hpp"

#include <algorithm>
#include <cstdlib>

#include "platform/folders.hpp"

namespace wg {

namespace fs = std::filesystem;

namespace {

CudaHome home_among_python_packages() {
  const std::vector<fs::path> places = python_package_folders();
  CudaHome home;
  // As pyproject.toml lists them. Each is taken from the first place that has it, as Python does.
  for (const char* name : {"cuda_runtime", "cuda_nvrtc", "cuda_nvcc", "cuda_cccl", "curand"}) {
    const auto place = std::ranges::find_if(places, [&](const fs::path& folder) {
      std::error_code error;
      return fs::is_directory(folder / "nvidia" / name, error);
    });
    if (place != places.end()) home.folders.push_back(*place / "nvidia" / name);
  }
  return home;
}

}  // namespace

std::vector<fs::path> CudaHome::find(std::initializer_list<const char*> names) const {
  std::vector<fs::path> found;
  for (const fs::path& folder : folders) {
    for (const char* name : names) {
      std::error_code error;
      if (folder.empty() || !fs::exists(folder / name, error)) continue;
      found.push_back(fs::weakly_canonical(fs::absolute(folder / name, error), error));
    }
  }
  return found;
}

fs::path chosen_cuda_folder() {
  const char* chosen = std::getenv("WARPGLASS_CUDA_HOME");
  return chosen != nullptr ? chosen : "";
}

std::vector<CudaHome> cuda_homes() {
  return {{{chosen_cuda_folder()}},
          home_among_python_packages(),
          {{own_executable().parent_path().parent_path() / "lib/warpglass"}},
          {{WG_CUDA_HOME_OF_BUILD}},
          {{usual_cuda_folder()}}};
}

}  // namespace wg
