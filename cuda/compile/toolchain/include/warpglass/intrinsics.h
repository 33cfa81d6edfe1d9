// Device functions that are built into nvcc, or once were, and that clang lacks.
#pragma once

#if __clang_major__ < 20
extern "C" __device__ inline unsigned short __usAtomicCAS(unsigned short* place,
                                                          unsigned short expected,
                                                          unsigned short value) {
  unsigned short old;
  asm volatile("atom.cas.b16 %0, [%1], %2, %3;"
               : "=h"(old)
               : "l"(place), "h"(expected), "h"(value)
               : "memory");
  return old;
}
#endif

// clang declares these two, and never defines them.
static __device__ inline double nan(const char*) {
  return __builtin_nan("");
}
static __device__ inline float nanf(const char*) {
  return __builtin_nanf("");
}

// The warp functions of before CUDA 9, which took no mask. They act on the lanes that are active.
// Each is a template, so that a program's own overload for `double` is preferred.
#define __WARPGLASS_OLD_SHUFFLE(name)                                                           \
  template <class T>                                                                            \
  __device__ __forceinline__ auto name(T value, int lane, int width = 32) -> decltype(+value) { \
    return name##_sync(__activemask(), +value, lane, width);                                    \
  }
__WARPGLASS_OLD_SHUFFLE(__shfl)
__WARPGLASS_OLD_SHUFFLE(__shfl_up)
__WARPGLASS_OLD_SHUFFLE(__shfl_down)
__WARPGLASS_OLD_SHUFFLE(__shfl_xor)
#undef __WARPGLASS_OLD_SHUFFLE

__device__ __forceinline__ int __any(int vote) {
  return __any_sync(__activemask(), vote);
}
__device__ __forceinline__ int __all(int vote) {
  return __all_sync(__activemask(), vote);
}
__device__ __forceinline__ unsigned __ballot(int vote) {
  return __ballot_sync(__activemask(), vote);
}
