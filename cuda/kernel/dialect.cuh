// What a kernel file may use beyond plain CUDA, as nvcc sees it. emulator/dialect.hpp gives the
// same names their recording meaning.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "kernel/geometry.hpp"

/// Marks a lane-dependent condition of an `if` or a loop.
#define branch(...) __VA_ARGS__

namespace wg {

template <class T>
using Global = T* __restrict__;
template <class T>
using Shared = T*;

/// The block's shared memory, sized by the launch.
template <class T>
__device__ __forceinline__ T* dynamic_shared() {
  extern __shared__ __align__(16) unsigned char shared_storage[];
  return reinterpret_cast<T*>(shared_storage);
}

/// The same memory as wider or narrower elements. The address must suit the new type.
template <class To, class From>
__device__ __forceinline__ To* view_as(From* memory) {
  return reinterpret_cast<To*>(memory);
}
template <class To, class From>
__device__ __forceinline__ const To* view_as(const From* memory) {
  return reinterpret_cast<const To*>(memory);
}

/// The bounds guard. The emulator also notes (x, y), which places idle threads on the picture.
__device__ __forceinline__ bool inside(int x, int y, Extent size) {
  return x < size.width && y < size.height;
}

}  // namespace wg
