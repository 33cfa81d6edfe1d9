// Turns each kernel into a device function and calls it from a wrapper that notes where and when
// its block ran. The notes cost time, so this build is never timed.
#pragma once

#include "filters/bind_arguments.cuh"

namespace wg::stamped {

__device__ __forceinline__ unsigned long long now_ns() {
  unsigned long long time_ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns)::"memory");
  return time_ns;
}

/// `stamps` comes first, so the launcher puts it before `Launch::arguments`.
template <auto kernel, class... Parameters>
__global__ void stamp_blocks(BlockStamp* stamps, const __grid_constant__ Parameters... parameters) {
  BlockStamp& stamp = stamps[blockIdx.y * gridDim.x + blockIdx.x];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  if (thread == 0) {
    unsigned sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    stamp.sm = sm;
    stamp.start_ns = now_ns();
  }
  kernel(parameters...);
  __syncwarp();
  if (thread % warp_size == 0) atomicMax(&stamp.end_ns, now_ns());
}

template <auto kernel, class Kernel = decltype(kernel)>
struct Wrapper;
template <auto kernel, class... Parameters>
struct Wrapper<kernel, void (*)(Parameters...)> {
  static const void* function() {
    return reinterpret_cast<const void*>(stamp_blocks<kernel, std::decay_t<Parameters>...>);
  }
};

template <auto kernel, class... Arguments>
Launch launch(std::string name, Shape shape, const Arguments&... arguments) {
  Launch result{std::move(name), std::move(shape)};
  result.function = Wrapper<kernel>::function();
  Signature<decltype(kernel)>::bind(result, arguments...);
  return result;
}

}  // namespace wg::stamped

#undef __global__
#undef __grid_constant__
#undef __launch_bounds__
#define __global__ __device__ __forceinline__
#define __grid_constant__ &
#define __launch_bounds__(...)
