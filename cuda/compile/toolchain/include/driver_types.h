// Gives `cudaDeviceProp` the fields that CUDA 13 dropped. warpglass/old_runtime.h fills them in.
#if __WARPGLASS_CUDA_MAJOR >= 13 && !defined(__DRIVER_TYPES_H__)
#define __WARPGLASS_HAS_OLD_FIELDS
// This is the last field that the runtime library writes, so the others keep their places.
#define hostNumaMultinodeIpcSupported                                                    \
  hostNumaMultinodeIpcSupported, clockRate, memoryClockRate, deviceOverlap, computeMode, \
      kernelExecTimeoutEnabled, maxTexture1DLinear, singleToDoublePrecisionPerfRatio,    \
      cooperativeMultiDeviceLaunch
#include_next <driver_types.h>
#undef hostNumaMultinodeIpcSupported
#else
#include_next <driver_types.h>
#endif
