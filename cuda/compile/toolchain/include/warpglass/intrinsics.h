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

#define __WARPGLASS_REDUCE(name, Type, suffix)                                         \
  __device__ __forceinline__ Type __reduce_##name##_sync(unsigned mask, Type value) {  \
    asm volatile("redux.sync." #name suffix " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
    return value;                                                                      \
  }
__WARPGLASS_REDUCE(add, int, ".s32")
__WARPGLASS_REDUCE(min, int, ".s32")
__WARPGLASS_REDUCE(max, int, ".s32")
__WARPGLASS_REDUCE(add, unsigned, ".u32")
__WARPGLASS_REDUCE(min, unsigned, ".u32")
__WARPGLASS_REDUCE(max, unsigned, ".u32")
__WARPGLASS_REDUCE(and, unsigned, ".b32")
__WARPGLASS_REDUCE(or, unsigned, ".b32")
__WARPGLASS_REDUCE(xor, unsigned, ".b32")
#undef __WARPGLASS_REDUCE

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
