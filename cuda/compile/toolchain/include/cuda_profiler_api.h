// No profiler watches an emulated program, so these do nothing, as they do on a card without one.
#pragma once

#include <cuda_runtime_api.h>

static __inline__ cudaError_t cudaProfilerStart(void) {
  return cudaSuccess;
}
static __inline__ cudaError_t cudaProfilerStop(void) {
  return cudaSuccess;
}
