// The calls of CUDA's runtime that go to the device as they are.
#include <cuda_runtime_api.h>

#include "runtime/library/forwarded_call.hpp"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// NOLINTBEGIN(readability-identifier-naming)

// The device.
WG_FORWARD(cudaDeviceReset, 0)
WG_FORWARD(cudaDeviceSynchronize, 0)
WG_FORWARD(cudaDeviceSetLimit, 2)
WG_FORWARD(cudaDeviceGetLimit, 2)
WG_FORWARD(cudaDeviceGetCacheConfig, 1)
WG_FORWARD(cudaDeviceSetCacheConfig, 1)
WG_FORWARD(cudaDeviceGetSharedMemConfig, 1)
WG_FORWARD(cudaDeviceSetSharedMemConfig, 1)
WG_FORWARD(cudaGetDeviceCount, 1)
WG_FORWARD(cudaGetDeviceProperties, 2)
WG_FORWARD(cudaDeviceGetAttribute, 3)
WG_FORWARD(cudaChooseDevice, 2)
WG_FORWARD(cudaSetDevice, 1)
WG_FORWARD(cudaGetDevice, 1)
WG_FORWARD(cudaSetDeviceFlags, 1)
WG_FORWARD(cudaGetDeviceFlags, 1)
WG_FORWARD(cudaDeviceCanAccessPeer, 3)
WG_FORWARD(cudaDriverGetVersion, 1)
WG_FORWARD(cudaRuntimeGetVersion, 1)

// Memory.
WG_FORWARD(cudaMalloc, 2)
WG_FORWARD(cudaMallocManaged, 3)
WG_FORWARD(cudaMallocHost, 2)
WG_FORWARD(cudaHostAlloc, 3)
WG_FORWARD(cudaMallocPitch, 4)
WG_FORWARD(cudaMalloc3D, 2)
WG_FORWARD(cudaFree, 1)
WG_FORWARD(cudaFreeHost, 1)
WG_FORWARD(cudaHostRegister, 3)
WG_FORWARD(cudaHostUnregister, 1)
WG_FORWARD(cudaHostGetDevicePointer, 3)
WG_FORWARD(cudaHostGetFlags, 2)
WG_FORWARD(cudaMemGetInfo, 2)
WG_FORWARD(cudaPointerGetAttributes, 2)
WG_FORWARD_IN_STREAM(cudaMallocAsync, 3)
WG_FORWARD_IN_STREAM(cudaMallocFromPoolAsync, 4)
WG_FORWARD_IN_STREAM(cudaFreeAsync, 2)
WG_FORWARD(cudaDeviceGetDefaultMemPool, 2)
WG_FORWARD(cudaDeviceGetMemPool, 2)
WG_FORWARD(cudaMemPoolSetAttribute, 3)
WG_FORWARD(cudaMemPoolTrimTo, 2)
WG_FORWARD_IN_STREAM(cudaStreamAttachMemAsync, 4)

// Copies.
WG_FORWARD_IN_STREAM(cudaMemcpy, 4)
WG_FORWARD_IN_STREAM(cudaMemcpyAsync, 5)
WG_FORWARD_IN_STREAM(cudaMemcpy2D, 7)
WG_FORWARD_IN_STREAM(cudaMemcpy2DAsync, 8)
WG_FORWARD_IN_STREAM(cudaMemcpy3D, 1)
WG_FORWARD_IN_STREAM(cudaMemcpy3DAsync, 2)
WG_FORWARD_IN_STREAM(cudaMemcpyToSymbol, 5)
WG_FORWARD_IN_STREAM(cudaMemcpyToSymbolAsync, 6)
WG_FORWARD_IN_STREAM(cudaMemcpyFromSymbol, 5)
WG_FORWARD_IN_STREAM(cudaMemcpyFromSymbolAsync, 6)
WG_FORWARD_IN_STREAM(cudaMemset, 3)
WG_FORWARD_IN_STREAM(cudaMemsetAsync, 4)
WG_FORWARD_IN_STREAM(cudaMemset2D, 5)
WG_FORWARD_IN_STREAM(cudaMemset2DAsync, 6)
WG_FORWARD_IN_STREAM(cudaMemset3D, 3)
WG_FORWARD_IN_STREAM(cudaMemset3DAsync, 4)
WG_FORWARD(cudaGetSymbolAddress, 2)
WG_FORWARD(cudaGetSymbolSize, 2)

// Streams and events.
WG_FORWARD(cudaDeviceGetStreamPriorityRange, 2)
WG_FORWARD(cudaStreamCreate, 1)
WG_FORWARD(cudaStreamCreateWithFlags, 2)
WG_FORWARD(cudaStreamCreateWithPriority, 3)
WG_FORWARD_IN_STREAM(cudaStreamGetPriority, 2)
WG_FORWARD_IN_STREAM(cudaStreamGetFlags, 2)
WG_FORWARD_IN_STREAM(cudaStreamDestroy, 1)
WG_FORWARD_IN_STREAM(cudaStreamSynchronize, 1)
WG_FORWARD_IN_STREAM(cudaStreamQuery, 1)
WG_FORWARD_IN_STREAM(cudaStreamWaitEvent, 3)
WG_FORWARD_IN_STREAM(cudaStreamAddCallback, 4)
WG_FORWARD_IN_STREAM(cudaLaunchHostFunc, 3)
WG_FORWARD(cudaEventCreate, 1)
WG_FORWARD(cudaEventCreateWithFlags, 2)
WG_FORWARD_IN_STREAM(cudaEventRecord, 2)
WG_FORWARD_IN_STREAM(cudaEventRecordWithFlags, 3)
WG_FORWARD(cudaEventQuery, 1)
WG_FORWARD(cudaEventSynchronize, 1)
WG_FORWARD(cudaEventDestroy, 1)
WG_FORWARD(cudaEventElapsedTime, 3)

// Graphs.
WG_FORWARD_IN_STREAM(cudaStreamBeginCapture, 2)
WG_FORWARD_IN_STREAM(cudaStreamEndCapture, 2)
WG_FORWARD_IN_STREAM(cudaStreamIsCapturing, 2)
WG_FORWARD(cudaGraphInstantiate, 3)
WG_FORWARD(cudaGraphInstantiateWithFlags, 3)
WG_FORWARD(cudaGraphGetNodes, 3)
WG_FORWARD(cudaGraphExecUpdate, 3)
WG_FORWARD_IN_STREAM(cudaGraphUpload, 2)
WG_FORWARD_IN_STREAM(cudaGraphLaunch, 2)
WG_FORWARD(cudaGraphExecDestroy, 1)
WG_FORWARD(cudaGraphDestroy, 1)

// Kernels.
WG_FORWARD(cudaFuncGetAttributes, 2)
WG_FORWARD(cudaFuncSetAttribute, 3)
WG_FORWARD(cudaFuncSetCacheConfig, 2)
WG_FORWARD(cudaFuncSetSharedMemConfig, 2)
WG_FORWARD(cudaOccupancyMaxActiveBlocksPerMultiprocessor, 4)
WG_FORWARD(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 5)

// Hints about managed memory. The device reads only their first two arguments.
#if CUDART_VERSION >= 13000
WG_FORWARD_IN_STREAM(cudaMemPrefetchAsync, 5)
#else
WG_FORWARD_IN_STREAM(cudaMemPrefetchAsync, 4)
WG_DEFINE(cudaThreadSynchronize, cudaDeviceSynchronize, "cudaDeviceSynchronize", 0, false)
WG_DEFINE(cudaThreadExit, cudaDeviceReset, "cudaDeviceReset", 0, false)
WG_DEFINE(cudaThreadSetLimit, cudaDeviceSetLimit, "cudaDeviceSetLimit", 2, false)
WG_DEFINE(cudaThreadGetLimit, cudaDeviceGetLimit, "cudaDeviceGetLimit", 2, false)
WG_DEFINE(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig, "cudaDeviceSetCacheConfig", 1, false)
#endif
#if CUDART_VERSION >= 12020 && CUDART_VERSION < 13000
WG_DEFINE(cudaMemPrefetchAsync_v2, cudaMemPrefetchAsync_v2, "cudaMemPrefetchAsync", 5, false)
WG_DEFINE(cudaMemAdvise_v2, cudaMemAdvise_v2, "cudaMemAdvise", 4, false)
#endif
WG_FORWARD(cudaMemAdvise, 4)
// NOLINTEND(readability-identifier-naming)
