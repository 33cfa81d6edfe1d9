#include "gpu/device.hpp"

namespace wg {

std::string cuda_version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string CudaSetup::explanation() const {
  switch (state) {
    case State::Ready:
      break;
    case State::NotBuilt:
      return "This build has no CUDA: it has the cpu and emulator engines only. For the gpu "
             "engine, install the CUDA toolkit (12.1 or newer) and build again.";
    case State::NoDriver:
      return "No NVIDIA driver was found. If this machine has an NVIDIA GPU, install its driver "
             "(in WSL2: the Windows driver).";
    case State::OldDriver:
      return "The NVIDIA driver supports CUDA " + cuda_version_text(driver_version) +
             ", but this build needs " + cuda_version_text(toolkit_version) +
             ". Update the driver, or build with an older toolkit.";
    case State::NoDevice:
      return "The NVIDIA driver sees no GPU. Check nvidia-smi, and that CUDA_VISIBLE_DEVICES does "
             "not hide the card.";
    case State::Failed:
      return "CUDA did not start: " + detail +
             ". Check nvidia-smi; if the program was built on another machine, build it here.";
  }
  return {};
}

}  // namespace wg
