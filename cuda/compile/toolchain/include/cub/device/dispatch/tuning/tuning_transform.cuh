// Keeps CUB's transform off Hopper's bulk copies, which the emulator lacks. CUB leaves them out for
// the NVHPC compiler, so this one header is told that it has that one. Its own includes go first.
#pragma once

#include <thrust/type_traits/is_contiguous_iterator.h>
#include <thrust/type_traits/is_trivially_relocatable.h>

#include <cub/config.cuh>
#include <cub/detail/detect_cuda_runtime.cuh>
#include <cub/util_device.cuh>
#include <cuda/std/bit>

#pragma push_macro("_CCCL_CUDA_COMPILER")
#undef _CCCL_CUDA_COMPILER
#define _CCCL_CUDA_COMPILER(...) 1
#include_next <cub/device/dispatch/tuning/tuning_transform.cuh>
#pragma pop_macro("_CCCL_CUDA_COMPILER")
