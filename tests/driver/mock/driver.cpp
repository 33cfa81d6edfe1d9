#include "driver.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

wg::MockDriver& wg::mock_driver() {
  static MockDriver driver;
  return driver;
}

// NOLINTBEGIN(readability-identifier-naming, performance-no-int-to-ptr, bugprone-macro-parentheses)
#define ANSWER(symbol, status)          \
  int mock_##symbol() __asm__(#symbol); \
  int mock_##symbol() {                 \
    return status;                      \
  }

ANSWER(cuDeviceGet, CUDA_SUCCESS)
ANSWER(cuDevicePrimaryCtxRetain, CUDA_SUCCESS)
ANSWER(cuDevicePrimaryCtxRelease_v2, CUDA_SUCCESS)
ANSWER(cuCtxSetCurrent, CUDA_SUCCESS)
ANSWER(cuStreamCreate, CUDA_SUCCESS)
ANSWER(cuStreamDestroy_v2, CUDA_SUCCESS)
ANSWER(cuStreamSynchronize, CUDA_SUCCESS)
ANSWER(cuEventCreate, CUDA_SUCCESS)
ANSWER(cuEventDestroy_v2, CUDA_SUCCESS)
ANSWER(cuEventRecord, CUDA_SUCCESS)
ANSWER(cuEventElapsedTime, CUDA_SUCCESS)
ANSWER(cuModuleLoadData, CUDA_SUCCESS)
ANSWER(cuModuleUnload, CUDA_SUCCESS)
ANSWER(cuModuleGetFunction, CUDA_SUCCESS)
ANSWER(cuFuncGetAttribute, CUDA_SUCCESS)
ANSWER(cuIpcGetMemHandle, CUDA_SUCCESS)
ANSWER(cuIpcOpenMemHandle_v2, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuIpcCloseMemHandle, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuMemHostRegister_v2, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuMemHostUnregister, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuGetErrorString, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuPointerGetAttribute, CUDA_ERROR_INVALID_VALUE)
ANSWER(cuModuleGetGlobal_v2, CUDA_ERROR_NOT_FOUND)
ANSWER(cuFuncSetAttribute, CUDA_ERROR_INVALID_VALUE)
ANSWER(cuOccupancyMaxActiveBlocksPerMultiprocessor, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuLaunchCooperativeKernel, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuArray3DCreate_v2, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuArrayDestroy, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuMemcpy2DAsync_v2, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuTexObjectCreate, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuTexObjectDestroy, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuSurfObjectCreate, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuSurfObjectDestroy, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuGraphicsGLRegisterBuffer, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuGraphicsUnregisterResource, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuGraphicsMapResources, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuGraphicsUnmapResources, CUDA_ERROR_NOT_SUPPORTED)
ANSWER(cuGraphicsResourceGetMappedPointer_v2, CUDA_ERROR_NOT_SUPPORTED)

CUresult cuInit(unsigned /*flags*/) {
  return wg::mock_driver().start;
}

CUresult cuDriverGetVersion(int* version) {
  *version = wg::mock_driver().version;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int bytes, CUdevice /*device*/) {
  std::snprintf(name, bytes, "Mock card");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice /*device*/) {
  const int arch = wg::mock_driver().arch;
  *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? arch / 10
           : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? arch % 10
                                                                   : 1024;
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned /*flags*/) {
  if (bytes > wg::mock_largest_allocation) return CUDA_ERROR_OUT_OF_MEMORY;
  *memory = std::memset(std::malloc(bytes), 0xcd, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void* memory) {
  std::free(memory);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  void* memory = nullptr;
  const CUresult status = cuMemHostAlloc(&memory, bytes, 0);
  *address = reinterpret_cast<CUdeviceptr>(memory);
  return status;
}

CUresult cuMemFree(CUdeviceptr address) {
  return cuMemFreeHost(reinterpret_cast<void*>(address));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream /*stream*/) {
  std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t bytes, CUstream /*stream*/) {
  std::memset(reinterpret_cast<void*>(to), byte, bytes);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction, unsigned, unsigned grid_y, unsigned grid_z, unsigned, unsigned,
                        unsigned, unsigned, CUstream, void**, void**) {
  for (unsigned line = 1; line < grid_y; ++line) std::printf("line %u\n", line);
  if (grid_z > 1) usleep(1000 * (grid_z - 1));
  return CUDA_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, performance-no-int-to-ptr, bugprone-macro-parentheses)
