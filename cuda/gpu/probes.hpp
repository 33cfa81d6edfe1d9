// Kernels that measure the machine, as `cudaLaunchKernel` takes them.
#pragma once

namespace wg {

/// `(unsigned long long wait_ns)`: waits by the GPU's own clock.
const void* wait_kernel();

constexpr int multiply_adds_a_thread = 16384;
/// `(float* never_written)`: `multiply_adds_a_thread` independent multiply-adds.
const void* multiply_add_kernel();

/// `()`: aborts.
const void* trap_kernel();

}  // namespace wg
