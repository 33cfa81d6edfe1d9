// Checked CUDA calls, and move-only owners of streams and events.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <memory>

#include "gpu/device.hpp"

#define WG_CUDA(call) ::wg::check_cuda(call, #call, __FILE_NAME__, __LINE__)

namespace wg {

inline void check_cuda(cudaError_t status, std::string_view call, const char* file, int line) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  throw GpuError(
      status == cudaErrorMemoryAllocation ? GpuError::Kind::OutOfMemory : GpuError::Kind::Other,
      std::string(cudaGetErrorString(status)) + " (" + std::string(call.substr(0, call.find('('))) +
          " gave " + std::to_string(status) + " at " + file + ":" + std::to_string(line) + ")");
}

/// For destructors, which must not throw. After a fatal error, which has been reported, every
/// release fails in the same way.
inline void check_release(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (cudaDeviceSynchronize() == cudaSuccess) {
    std::fprintf(stderr, "warpglass: releasing a CUDA object: %s\n", cudaGetErrorString(status));
  }
}

template <auto release>
struct Releaser {
  template <class Handle>
  void operator()(Handle handle) const {
    check_release(release(handle));
  }
};

using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  WG_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  WG_CUDA(cudaEventCreate(&event));
  return Event(event);
}

}  // namespace wg
