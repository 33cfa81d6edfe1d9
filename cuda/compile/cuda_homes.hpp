// The places where NVRTC, CUDA's headers and libdevice may be.
#pragma once

#include <filesystem>
#include <vector>

namespace wg {

/// One installation of CUDA. A toolkit is one folder, and NVIDIA's Python packages have one each.
struct CudaHome {
  std::vector<std::filesystem::path> folders;

  /// Those that exist, of all the paths that have one of these names in one of the folders.
  std::vector<std::filesystem::path> find(std::initializer_list<const char*> names) const;
};

/// The folder that WARPGLASS_CUDA_HOME names. Empty if it is not set.
std::filesystem::path chosen_cuda_folder();

/// In order of choice: the user's, the installed program's own, the build's, and the system's.
std::vector<CudaHome> cuda_homes();

}  // namespace wg
