#include "gpu/probes.hpp"

namespace wg {
namespace {

__global__ void probe_wait(unsigned long long wait_ns) {
  unsigned long long start_ns;
  unsigned long long now_ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start_ns));
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now_ns));
  } while (now_ns - start_ns < wait_ns);
}

__global__ void probe_multiply_add(float* never_written) {
  constexpr int chains = 8;
  float values[chains];
  for (int i = 0; i < chains; ++i) values[i] = threadIdx.x + i;
  const float factor = 1.0F / (blockIdx.x + 2);
#pragma unroll 32
  for (int round = 0; round < multiply_adds_a_thread / chains; ++round) {
    for (float& value : values) value = fmaf(value, factor, 1.0F);
  }
  float sum = 0.0F;
  for (const float value : values) sum += value;
  if (sum < 0.0F) *never_written = sum;  // keeps the compiler from dropping the loop
}

__global__ void probe_trap() {
  __trap();
}

}  // namespace

const void* wait_kernel() {
  return reinterpret_cast<const void*>(probe_wait);
}
const void* multiply_add_kernel() {
  return reinterpret_cast<const void*>(probe_multiply_add);
}
const void* trap_kernel() {
  return reinterpret_cast<const void*>(probe_trap);
}

}  // namespace wg
