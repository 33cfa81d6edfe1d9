// clang includes this header in every program, which would then need cuRAND. Here it waits until
// it is asked for. It declares `threadIdx` and `blockDim` again, so it must use clang's types.
#if !defined(__CUDA__)
#include_next <curand_mtgp32_kernel.h>
#elif !defined(__WARPGLASS_IN_CLANG_WRAPPER)
#include <curand.h>
#define dim3 __cuda_builtin_blockDim_t
#define uint3 __cuda_builtin_threadIdx_t
#include_next <curand_mtgp32_kernel.h>
#undef dim3
#undef uint3
#endif
