// NVIDIA's driver, opened at run time so that the program starts on a machine with none.
#pragma once

#include <cuda.h>

#include "gpu/device.hpp"

// Each function, and the suffix of its oldest symbol that has the signature in cuda.h.
#define WG_DRIVER_FUNCTIONS(X)                       \
  X(cuInit, "")                                      \
  X(cuDriverGetVersion, "")                          \
  X(cuGetErrorString, "")                            \
  X(cuDeviceGet, "")                                 \
  X(cuDeviceGetName, "")                             \
  X(cuDeviceGetAttribute, "")                        \
  X(cuDevicePrimaryCtxRetain, "")                    \
  X(cuDevicePrimaryCtxRelease, "_v2")                \
  X(cuCtxSetCurrent, "")                             \
  X(cuMemAlloc, "_v2")                               \
  X(cuMemFree, "_v2")                                \
  X(cuMemHostAlloc, "")                              \
  X(cuMemFreeHost, "")                               \
  X(cuMemHostRegister, "_v2")                        \
  X(cuMemHostUnregister, "")                         \
  X(cuPointerGetAttribute, "")                       \
  X(cuMemcpyAsync, "")                               \
  X(cuMemsetD8Async, "")                             \
  X(cuIpcGetMemHandle, "")                           \
  X(cuIpcOpenMemHandle, "_v2")                       \
  X(cuIpcCloseMemHandle, "")                         \
  X(cuStreamCreate, "")                              \
  X(cuStreamDestroy, "_v2")                          \
  X(cuStreamSynchronize, "")                         \
  X(cuEventCreate, "")                               \
  X(cuEventDestroy, "_v2")                           \
  X(cuEventRecord, "")                               \
  X(cuEventElapsedTime, "")                          \
  X(cuModuleLoadData, "")                            \
  X(cuModuleUnload, "")                              \
  X(cuModuleGetFunction, "")                         \
  X(cuModuleGetGlobal, "_v2")                        \
  X(cuFuncGetAttribute, "")                          \
  X(cuFuncSetAttribute, "")                          \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "") \
  X(cuLaunchKernel, "")                              \
  X(cuLaunchCooperativeKernel, "")                   \
  X(cuArray3DCreate, "_v2")                          \
  X(cuArrayDestroy, "")                              \
  X(cuMemcpy2DAsync, "_v2")                          \
  X(cuTexObjectCreate, "")                           \
  X(cuTexObjectDestroy, "")                          \
  X(cuSurfObjectCreate, "")                          \
  X(cuSurfObjectDestroy, "")                         \
  X(cuGraphicsUnregisterResource, "")                \
  X(cuGraphicsMapResources, "")                      \
  X(cuGraphicsUnmapResources, "")                    \
  X(cuGraphicsResourceGetMappedPointer, "_v2")

/// `WG_CUDA(cuInit(0))` calls the driver, and throws `DriverError` if that fails.
#define WG_CUDA(call) ::wg::check_cuda(::wg::driver().call, #call)

namespace wg {

struct Driver {
  bool is_found = false;
  std::string missing;  ///< a function that this driver lacks

  // NOLINTBEGIN(bugprone-macro-parentheses)
#define WG_DECLARE(name, suffix) decltype(&::name) name = nullptr;
  WG_DRIVER_FUNCTIONS(WG_DECLARE)
#undef WG_DECLARE
  // NOLINTEND(bugprone-macro-parentheses)
  /// Declared here, as cudaGL.h would bring in the system's OpenGL header.
  CUresult (*register_gl_buffer)(CUgraphicsResource*, unsigned buffer, unsigned flags) = nullptr;
};

const Driver& driver();

class DriverError : public GpuError {
 public:
  DriverError(CUresult status, std::string_view call);
  CUresult status;
};

inline void check_cuda(CUresult status, const char* call) {
  if (status != CUDA_SUCCESS) throw DriverError(status, call);
}

inline CUdeviceptr address_of(const void* memory) {
  return reinterpret_cast<CUdeviceptr>(memory);
}

inline void* pointer_to(CUdeviceptr address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Owns one of the driver's objects: `Owned<CUstream>`.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

/// Starts the driver, and describes its first card.
Card read_card();

/// A share in the primary context of the first card, which all of this process uses.
class Context {
 public:
  Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// Each thread must do this before it calls the driver.
  void make_current() const { WG_CUDA(cuCtxSetCurrent(context_)); }

  /// The owner must end before this does, on any thread. A release fails only after a fatal error,
  /// which has been reported.
  template <class Handle, class Release>
  Owned<Handle> own(Handle handle, Release release) const {
    return {handle, [context = context_, release](Handle owned) {
              driver().cuCtxSetCurrent(context);
              release(owned);
            }};
  }

  Owned<CUstream> make_stream() const;
  Owned<CUevent> make_event() const;
  GpuAllocation allocate(std::size_t bytes) const;
  /// Kernels can reach it too, at the same address.
  GpuAllocation allocate_pinned(std::size_t bytes) const;
  /// Pins memory that exists, so that copies are faster. Null where the driver will not.
  GpuAllocation try_to_pin(std::span<std::byte> memory) const;

 private:
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
};

}  // namespace wg
