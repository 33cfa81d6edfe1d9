// Arrays, textures and surfaces.
#include <cuda_runtime_api.h>

#include "runtime/library/forwarded_call.hpp"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                       cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

WG_FORWARD(cudaMallocArray, 5)
WG_FORWARD(cudaMalloc3DArray, 4)
WG_FORWARD(cudaFreeArray, 1)
WG_FORWARD(cudaArrayGetInfo, 4)
WG_FORWARD(cudaGetChannelDesc, 2)
WG_FORWARD_IN_STREAM(cudaMemcpy2DToArray, 8)
WG_FORWARD_IN_STREAM(cudaMemcpy2DToArrayAsync, 9)
WG_FORWARD_IN_STREAM(cudaMemcpy2DFromArray, 8)
WG_FORWARD_IN_STREAM(cudaMemcpy2DFromArrayAsync, 9)
WG_FORWARD_IN_STREAM(cudaMemcpy2DArrayToArray, 9)
WG_FORWARD_IN_STREAM(cudaMemcpyToArray, 6)
WG_FORWARD_IN_STREAM(cudaMemcpyToArrayAsync, 7)
WG_FORWARD_IN_STREAM(cudaMemcpyFromArray, 6)
WG_FORWARD_IN_STREAM(cudaMemcpyFromArrayAsync, 7)
WG_FORWARD_IN_STREAM(cudaMemcpyArrayToArray, 8)

WG_FORWARD(cudaCreateTextureObject, 4)
WG_FORWARD(cudaDestroyTextureObject, 1)
WG_FORWARD(cudaGetTextureObjectResourceDesc, 2)
WG_FORWARD(cudaGetTextureObjectTextureDesc, 2)
WG_FORWARD(cudaCreateSurfaceObject, 2)
WG_FORWARD(cudaDestroySurfaceObject, 1)
WG_FORWARD(cudaGetSurfaceObjectResourceDesc, 2)
// NOLINTEND(readability-identifier-naming)
