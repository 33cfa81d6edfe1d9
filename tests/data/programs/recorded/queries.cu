// What the device says of itself, of its limits and of a kernel; and launches at those limits.
#include "show.h"

__constant__ float weights[100];

__global__ void __launch_bounds__(256) bounded(float* out) {
  __shared__ float tile[1000];
  for (int i = threadIdx.x; i < 1000; i += blockDim.x) tile[i] = weights[i % 100];
  __syncthreads();
  out[threadIdx.x] = tile[999 - threadIdx.x];
}

__global__ void dynamic(float* out, int last) {
  extern __shared__ float room[];
  room[last] = last;
  *out = room[last];
}

__global__ void nothing() {}

#define FIELD(name) std::printf(#name " %zu\n", (size_t)card.name)

int main() {
  cudaDeviceProp card;
  int number = 0, other = 0;
  SHOW(cudaGetDeviceProperties(&card, 0));
  FIELD(major); FIELD(minor); FIELD(multiProcessorCount); FIELD(warpSize); FIELD(sharedMemPerBlock);
  FIELD(sharedMemPerBlockOptin); FIELD(sharedMemPerMultiprocessor); FIELD(reservedSharedMemPerBlock);
  FIELD(regsPerBlock); FIELD(regsPerMultiprocessor); FIELD(maxThreadsPerBlock); FIELD(maxThreadsPerMultiProcessor);
  FIELD(maxBlocksPerMultiProcessor); FIELD(maxThreadsDim[0]); FIELD(maxThreadsDim[1]); FIELD(maxThreadsDim[2]);
  FIELD(maxGridSize[0]); FIELD(maxGridSize[1]); FIELD(maxGridSize[2]); FIELD(totalConstMem); FIELD(memPitch);
  FIELD(textureAlignment); FIELD(texturePitchAlignment); FIELD(maxTexture1D); FIELD(maxTexture2D[1]);
  FIELD(maxTexture3D[2]); FIELD(maxSurface2D[0]); FIELD(canMapHostMemory); FIELD(concurrentKernels);
  FIELD(unifiedAddressing); FIELD(managedMemory); FIELD(concurrentManagedAccess); FIELD(cooperativeLaunch);
  FIELD(integrated); FIELD(memoryPoolsSupported);
  SHOW(cudaGetDeviceProperties(&card, 1));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 1));
  SHOW(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)0, 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrMaxRegistersPerBlock, 0));
  SHOW(cudaGetDeviceCount(&other));
  std::printf("%d %d\n", number, other);
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 0));
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 1));
  SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));

  size_t bytes;
  for (cudaLimit limit : {cudaLimitStackSize, cudaLimitMallocHeapSize, cudaLimitPrintfFifoSize}) {
    cudaDeviceGetLimit(&bytes, limit);
    std::printf("limit %d: %zu\n", limit, bytes);
  }
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize);
  std::printf("%zu\n", bytes);
  SHOW(cudaDeviceGetLimit(&bytes, (cudaLimit)77));

  cudaFuncAttributes about;
  SHOW(cudaFuncGetAttributes(&about, bounded));
  std::printf("%zu %zu %zu %d %d\n", about.sharedSizeBytes, about.constSizeBytes, about.localSizeBytes,
              about.maxThreadsPerBlock, about.maxDynamicSharedSizeBytes);
  SHOW(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferShared));
  for (int threads : {32, 100, 1024, 2048}) {
    for (int shared : {0, 20000, 60000}) {
      const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, dynamic, threads, shared);
      std::printf("%d threads, %d bytes: %d, %s\n", threads, shared, number, cudaGetErrorName(error));
    }
  }
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, dynamic, 0, 0));
  SHOW(cudaOccupancyMaxPotentialBlockSize(&number, &other, nothing));
  std::printf("%d %d\n", number, other);

  float *out, value = 0;
  cudaMalloc(&out, 1024 * sizeof(float));
  bounded<<<1, 512>>>(out);
  SHOW(cudaPeekAtLastError());
  nothing<<<1, dim3(1, 1, 65)>>>();
  SHOW(cudaPeekAtLastError());
  nothing<<<1u << 31, 1>>>();
  SHOW(cudaPeekAtLastError());
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000));
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  dynamic<<<1, 1, 100004>>>(out, 0);
  SHOW(cudaPeekAtLastError());
  cudaLaunchConfig_t launch{dim3(1), dim3(1), 100000};
  SHOW(cudaLaunchKernelEx(&launch, dynamic, out, 24999));
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%g\n", value);
  SHOW(cudaLaunchCooperativeKernel((void*)nothing, 100000, 1024, nullptr));
  SHOW(cudaLaunchKernel((void*)&value, 1, 1, nullptr));

  for (int code : {0, 1, 2, 3, 9, 12, 13, 17, 20, 21, 35, 98, 100, 101, 215, 400, 401, 600, 700, 701, 710, 712, 713,
                   715, 716, 719, 720, 801, 900, 901, 904, 906, 910, 999, 12345}) {
    std::printf("%s: %s\n", cudaGetErrorName((cudaError_t)code), cudaGetErrorString((cudaError_t)code));
  }
}
