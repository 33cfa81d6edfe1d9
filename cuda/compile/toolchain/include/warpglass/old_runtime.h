// The calls that newer runtimes dropped or changed, in terms of those that they kept.
#pragma once

#if CUDART_VERSION >= 13000
#define __WARPGLASS_CALL static __inline__ __attribute__((always_inline, unused)) cudaError_t

#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig

#ifdef __WARPGLASS_HAS_OLD_FIELDS
__WARPGLASS_CALL __warpglass_get_properties(struct cudaDeviceProp* all, int device) {
  const cudaError_t error = cudaGetDeviceProperties(all, device);
  if (error != cudaSuccess) return error;
  cudaDeviceGetAttribute(&all->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&all->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&all->deviceOverlap, cudaDevAttrGpuOverlap, device);
  cudaDeviceGetAttribute(&all->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&all->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  cudaDeviceGetAttribute(&all->maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth, device);
  cudaDeviceGetAttribute(&all->singleToDoublePrecisionPerfRatio,
                         cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
  all->cooperativeMultiDeviceLaunch = 0;
  return cudaSuccess;
}
#define cudaGetDeviceProperties __warpglass_get_properties
#endif

#ifdef __cplusplus
extern "C++" {
static inline cudaMemLocation __warpglass_location(int device) {
  cudaMemLocation location = cudaMemLocation();
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}

__WARPGLASS_CALL cudaMemPrefetchAsync(const void* memory, size_t bytes, int device,
                                      cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, __warpglass_location(device), 0, stream);
}

__WARPGLASS_CALL cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice,
                               int device) {
  return cudaMemAdvise(memory, bytes, advice, __warpglass_location(device));
}

__WARPGLASS_CALL cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                          const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, 0, count);
}

__WARPGLASS_CALL cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                   size_t* count) {
  return cudaGraphGetEdges(graph, from, to, 0, count);
}
}
#endif

#undef __WARPGLASS_CALL
#endif
