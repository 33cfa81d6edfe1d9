// Comes before every .cu file. It adds to clang's CUDA what nvcc gives a program unasked.
#pragma once

// CUB would mark its calls for a profiler, with more of NVTX than the toolchain's own header has.
#define CCCL_DISABLE_NVTX

// The C++ library has names of its own such as `__any`, so it is read before the renaming below.
#include <__clang_cuda_math_forward_declares.h>
#define __CUDACC__
#include <stdlib.h>
#include <string.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <utility>
#undef __CUDACC__

// clang's versions of these use instructions that cards since Volta lack.
#define __shfl __clang_shfl
#define __shfl_up __clang_shfl_up
#define __shfl_down __clang_shfl_down
#define __shfl_xor __clang_shfl_xor
#define __any __clang_any
#define __all __clang_all
#define __ballot __clang_ballot
// clang 19 takes the mask of these for the value, and the value for the mask.
#define __reduce_add_sync __clang_reduce_add
#define __reduce_min_sync __clang_reduce_min
#define __reduce_max_sync __clang_reduce_max
#define __reduce_and_sync __clang_reduce_and
#define __reduce_or_sync __clang_reduce_or
#define __reduce_xor_sync __clang_reduce_xor
// Where CUDA's headers see this macro they take the C library for Microsoft's, and else for GNU's.
#ifdef _WIN32
inline int __isinf(double x) {
  return __builtin_isinf(x);
}
#endif
#pragma push_macro("_WIN32")
#undef _WIN32
#define __WARPGLASS_IN_CLANG_WRAPPER
#include <__clang_cuda_runtime_wrapper.h>
#pragma pop_macro("_WIN32")
#undef __WARPGLASS_IN_CLANG_WRAPPER
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor
#undef __any
#undef __all
#undef __ballot
#undef __reduce_add_sync
#undef __reduce_min_sync
#undef __reduce_max_sync
#undef __reduce_and_sync
#undef __reduce_or_sync
#undef __reduce_xor_sync

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include <new>

#ifdef _WIN32
// What MinGW's `assert` calls.
__device__ inline void _assert(const char* condition, const char* file, unsigned line) {
  __assertfail(condition, file, line, "", sizeof(char));
}
// CUDA's C++ library names this, but Windows has none.
extern "C" void* aligned_alloc(size_t alignment, size_t size);
#endif

#include <surface_indirect_functions.h>
#include <warpglass/cache_hints.h>
#include <warpglass/host_math.h>
#include <warpglass/intrinsics.h>
#include <warpglass/old_runtime.h>

// `__NVCC__` stays undefined here, since CUDA's own headers would then use nvcc's built-ins.
#define __CUDACC_VER_MAJOR__ __WARPGLASS_CUDA_MAJOR
#define __CUDACC_VER_MINOR__ __WARPGLASS_CUDA_MINOR
#define __CUDACC_VER_BUILD__ 0

// The toolchain looks for this note in the compiled code.
#undef __managed__
#define __managed__ __attribute__((device, annotate("warpglass_managed")))
