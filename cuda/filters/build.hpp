// The first include of every .cu file in a filter's folder. Each such file is compiled once for
// each `Build`, with its kernels in the namespace wg::WG_BUILD.
#pragma once

#include <tuple>

#include "filters/filter.hpp"

#if !defined(__CUDACC__)
#include "emulator/dialect.hpp"
#define WG_BUILD emulated
#elif defined(WG_STAMPED)
#include "filters/stamped_launch.cuh"
#define WG_BUILD stamped
#else
#include "filters/gpu_launch.cuh"
#define WG_BUILD on_gpu
#endif
