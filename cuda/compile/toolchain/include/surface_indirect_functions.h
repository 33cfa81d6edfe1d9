// Reading and writing surfaces. CUDA's header needs a built-in of nvcc's that clang 19 lacks.
#pragma once
#ifdef __CUDA__

#include <warpglass/words.h>

// A surface holds plain bytes, so only the size of an element chooses the instruction.
template <int Bytes>
struct __warpglass_surface;

#define __WARPGLASS_SURFACE_MODES(instruction, operands, ...) \
  if (mode == cudaBoundaryModeTrap) {                         \
    asm volatile(instruction ".trap " operands __VA_ARGS__);  \
  } else if (mode == cudaBoundaryModeClamp) {                 \
    asm volatile(instruction ".clamp " operands __VA_ARGS__); \
  } else {                                                    \
    asm volatile(instruction ".zero " operands __VA_ARGS__);  \
  }
#define __WARPGLASS_SURFACE_PLACE [s] "l"(surface), [x] "r"(x), [y] "r"(y), [z] "r"(z)
#define __WARPGLASS_SURFACE_SHAPE(shape, place, type, data, WORDS)                              \
  static __device__ __forceinline__ void read_##shape(Word* words, cudaSurfaceObject_t surface, \
                                                      int x, int y, int z, int mode) {          \
    __WARPGLASS_SURFACE_MODES(                                                                  \
        "suld.b." #shape type,                                                                  \
        data ", [%[s], " place "];", : WORDS("=") : __WARPGLASS_SURFACE_PLACE : "memory")       \
  }                                                                                             \
  static __device__ __forceinline__ void write_##shape(                                         \
      const Word* words, cudaSurfaceObject_t surface, int x, int y, int z, int mode) {          \
    __WARPGLASS_SURFACE_MODES("sust.b." #shape type,                                            \
                              "[%[s], " place "], " data ";", : : WORDS(""),                    \
                              __WARPGLASS_SURFACE_PLACE : "memory")                             \
  }
#define __WARPGLASS_SURFACE_SIZE(bytes, WordType, type, data, WORDS)              \
  template <>                                                                     \
  struct __warpglass_surface<bytes> {                                             \
    typedef WordType Word;                                                        \
    __WARPGLASS_SURFACE_SHAPE(1d, "{%[x]}", type, data, WORDS)                    \
    __WARPGLASS_SURFACE_SHAPE(2d, "{%[x], %[y]}", type, data, WORDS)              \
    __WARPGLASS_SURFACE_SHAPE(3d, "{%[x], %[y], %[z], %[z]}", type, data, WORDS)  \
    __WARPGLASS_SURFACE_SHAPE(a1d, "{%[z], %[x]}", type, data, WORDS)             \
    __WARPGLASS_SURFACE_SHAPE(a2d, "{%[z], %[x], %[y], %[y]}", type, data, WORDS) \
  };
__WARPGLASS_SURFACE_SIZE(1, unsigned short, ".b8", "{%0}", __WARPGLASS_SHORT)
__WARPGLASS_SURFACE_SIZE(2, unsigned short, ".b16", "{%0}", __WARPGLASS_SHORT)
__WARPGLASS_SURFACE_SIZE(4, unsigned, ".b32", "{%0}", __WARPGLASS_ONE)
__WARPGLASS_SURFACE_SIZE(8, unsigned, ".v2.b32", "{%0, %1}", __WARPGLASS_TWO)
__WARPGLASS_SURFACE_SIZE(16, unsigned, ".v4.b32", "{%0, %1, %2, %3}", __WARPGLASS_FOUR)

#define __WARPGLASS_LIST(...) __VA_ARGS__
#define __WARPGLASS_SURFACE_CALLS(name, shape, parameters, place)                                \
  template <class T>                                                                             \
  __device__ __forceinline__ void name##read(                                                    \
      T* value, cudaSurfaceObject_t surface, __WARPGLASS_LIST parameters,                        \
      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                                     \
    typename __warpglass_surface<sizeof(T)>::Word words[4];                                      \
    __warpglass_surface<sizeof(T)>::read_##shape(words, surface, __WARPGLASS_LIST place, mode);  \
    __builtin_memcpy(value, words, sizeof(T));                                                   \
  }                                                                                              \
  template <class T>                                                                             \
  __device__ __forceinline__ T name##read(cudaSurfaceObject_t surface,                           \
                                          __WARPGLASS_LIST parameters,                           \
                                          cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
    typename __warpglass_surface<sizeof(T)>::Word words[4];                                      \
    __warpglass_surface<sizeof(T)>::read_##shape(words, surface, __WARPGLASS_LIST place, mode);  \
    T value;                                                                                     \
    __builtin_memcpy(&value, words, sizeof(T));                                                  \
    return value;                                                                                \
  }                                                                                              \
  template <class T>                                                                             \
  __device__ __forceinline__ void name##write(                                                   \
      T value, cudaSurfaceObject_t surface, __WARPGLASS_LIST parameters,                         \
      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                                     \
    typename __warpglass_surface<sizeof(T)>::Word words[4] = {};                                 \
    __builtin_memcpy(words, &value, sizeof(T));                                                  \
    __warpglass_surface<sizeof(T)>::write_##shape(words, surface, __WARPGLASS_LIST place, mode); \
  }
__WARPGLASS_SURFACE_CALLS(surf1D, 1d, (int x), (x, 0, 0))
__WARPGLASS_SURFACE_CALLS(surf2D, 2d, (int x, int y), (x, y, 0))
__WARPGLASS_SURFACE_CALLS(surf3D, 3d, (int x, int y, int z), (x, y, z))
__WARPGLASS_SURFACE_CALLS(surf1DLayered, a1d, (int x, int layer), (x, 0, layer))
__WARPGLASS_SURFACE_CALLS(surf2DLayered, a2d, (int x, int y, int layer), (x, y, layer))
__WARPGLASS_SURFACE_CALLS(surfCubemap, a2d, (int x, int y, int face), (x, y, face))
__WARPGLASS_SURFACE_CALLS(surfCubemapLayered, a2d, (int x, int y, int face), (x, y, face))

#endif
