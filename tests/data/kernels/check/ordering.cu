// What fences, atomics, copies and barriers order, with the marks of faults.cu.
#include <cuda_pipeline.h>

#define X int(blockIdx.x * blockDim.x + threadIdx.x)

// set arg flags: zeros [2]
// set arg note: zeros [1]
// set arg out: result [1]
__global__ void waits_for_a_later_block(volatile int* flags, int* note, int* out, int n) {
  if (X == 512) {
    *note = n;
    __threadfence();
    flags[0] = 1;
  }
  if (X != 0) return;
  while (flags[0] == 0) {}
  *out = *note;
}

// set arg flags: zeros [2]
// set arg note: zeros [1]
// set arg out: result [1]
__global__ void reads_another_flag(int* flags, int* note, int* out, int n) {
  if (X == 0) {
    *note = n;
    __threadfence();
    atomicExch(&flags[0], 1);
  }
  if (X == 512 && atomicAdd(&flags[1], 1) == 0) *out = *note;  // fault race
}

// set arg ticket: zeros [1]
// set arg parts: zeros [32]
// set arg out: result [1]
__global__ void fence_for_the_block_only(unsigned* ticket, float* parts, float* out, int n) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = n;
  __threadfence_block();
  if (atomicAdd(ticket, 1) == gridDim.x - 1) out[0] = parts[0];  // fault race
}

// set arg ticket: zeros [1]
// set arg parts: zeros [32]
// set arg out: result [1]
__global__ void fence_after_the_ticket(unsigned* ticket, float* parts, float* out, int n) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = n;
  const bool is_last = atomicAdd(ticket, 1) == gridDim.x - 1;
  __threadfence();
  if (is_last) out[0] = parts[0];  // fault race
}

// set arg ticket: zeros [1]
// set arg spare: scratch
// set arg out: result [256]
__global__ void all_fence_and_one_takes_the_ticket(unsigned* ticket, float* spare, float* out, int n) {
  __shared__ bool is_last;
  if (X < n) spare[X] = X;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(ticket, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (is_last) out[threadIdx.x] = spare[threadIdx.x * 7];
}

// set arg count: zeros [1]
// set arg spare: scratch
__global__ void own_barrier_for_the_grid(int* count, float* spare, float* out, int n) {
  if (X < n) spare[X] = X;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < gridDim.x) {}
  }
  __syncthreads();
  if (X < n) out[X] = spare[n - 1 - X];
}

// set arg flag: zeros [1]
__global__ void waits_for_nobody(int* flag, float* out, int n) {
  while (threadIdx.x == 0 && atomicAdd(flag, 0) == 0) {}  // fault endless
  if (X < n) out[X] = 1;
}

// set arg out: result zeros [32]
__global__ void block_scope_within_its_block(int* out, int n) {
  atomicAdd_block(&out[blockIdx.x], n);
}

__device__ float maximum(float* at, float value) {
  int seen = *reinterpret_cast<int*>(at), assumed;
  while (__int_as_float(seen) < value) {
    assumed = seen;
    seen = atomicCAS(reinterpret_cast<int*>(at), assumed, __float_as_int(value));
  }
  return __int_as_float(seen);
}
// set arg out: result zeros [1]
__global__ void swap_loop_in_a_function(const float* in, float* out, int n) {
  if (X < n) maximum(out, in[X]);
}

// set arg out: result zeros [64]
__global__ void looks_before_it_swaps(int* out, int n) {
  if (out[X % 64] == 0) atomicCAS(&out[X % 64], 0, n + X);
}

// set arg best: zeros [1]
__global__ void reads_before_its_swap_loop(const float* in, float* best, float* out, int n) {
  if (X >= n) return;
  out[X] = *best;  // fault race
  maximum(best, in[X]);
}

__global__ void shuffle_for_a_barrier(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  const int other = __shfl_xor_sync(~0u, threadIdx.x, 1);
  if (X < n) out[X] = part[other];  // fault race
}

__global__ void two_stages_of_copies(const float* in, float* out, int n) {
  __shared__ float stages[2][256];
  float sum = 0;
  __pipeline_memcpy_async(&stages[0][threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  for (int k = 0; k < 4; ++k) {
    __pipeline_memcpy_async(&stages[(k + 1) % 2][threadIdx.x], &in[256 * k + threadIdx.x], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    sum += stages[k % 2][255 - threadIdx.x];
    __syncthreads();
  }
  __pipeline_wait_prior(0);
  if (X < n) out[X] = sum;
}

__global__ void waits_for_one_copy_too_few(const float* in, float* out, int n) {
  __shared__ float part[256];
  __pipeline_memcpy_async(&part[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  __syncthreads();
  if (X < n) out[X] = part[255 - threadIdx.x];  // fault race
}

__global__ void barrier_before_the_wait(const float* in, float* out, int n) {
  __shared__ float part[256];
  __pipeline_memcpy_async(&part[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  if (X < n) out[X] = part[255 - threadIdx.x];  // fault race
}

// set arg data: result picture
__global__ void cached_load_of_its_own_store(float* data, int n) {
  if (X >= n) return;
  data[X] = 2 * data[X];
  __syncthreads();
  data[X] += __ldg(&data[X]);  // fault race
}

__global__ void barrier_on_different_turns(const float* in, float* out, int n) {
  for (int turn = 0; turn < 2; ++turn) {
    if (threadIdx.x / 128 == turn) __syncthreads();  // fault barrier
  }
  if (X < n) out[X] = in[X];
}

__global__ void uneven_loop_between_barriers(const float* in, float* out, int n) {
  float sum = 0;
  for (int turn = 0; turn < 3; ++turn) {
    for (int k = 0; k < threadIdx.x % 5; ++k) {
      sum += in[k];
      if (n < 0) __syncthreads();
    }
    __syncthreads();
  }
  if (X < n) out[X] = sum;
}

__global__ void halves_with_named_barriers(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  asm volatile("bar.sync %0, 128;" ::"r"(1 + threadIdx.x / 128) : "memory");
  if (X < n) out[X] = part[threadIdx.x ^ 127];
  if (X < n) out[X] += part[threadIdx.x ^ 128];  // fault race
}

__global__ void named_barrier_for_too_many(float* out, int n) {
  if (threadIdx.x < 64) asm volatile("bar.sync 1, 96;");  // fault barrier
  if (X < n) out[X] = 1;
}

// CUB's partial reductions do this in a warp that has no data.
__global__ void shuffle_with_no_last_lane(float* out, int n) {
  int value = X;
  asm volatile("shfl.sync.down.b32 %0, %0, 1, %1, -1;" : "+r"(value) : "r"(-(n > 0)));
  if (X < n) out[X] = value;
}

// set arg data: result picture
__global__ void cached_load_of_what_it_stores_later(float* data, int n) {
  if (X < n) data[X] = 2 * __ldg(&data[X]);  // fault race
}

// set arg counts: zeros [2]
// set arg out: result [1]
__global__ void atomic_sum_with_a_fence_too_early(int* counts, int* out, int n) {
  if (threadIdx.x != 0) return;
  __threadfence();
  atomicAdd(&counts[0], n);
  if (atomicAdd(&counts[1], 1) == gridDim.x - 1) *out = counts[0];  // fault race
}

// set arg counts: zeros [2]
// set arg out: result [1]
__global__ void atomic_sum_and_ticket_that_is_reset(int* counts, int* out, int n) {
  if (threadIdx.x != 0) return;
  atomicAdd(&counts[0], n);
  __threadfence();
  if (atomicAdd(&counts[1], 1) != gridDim.x - 1) return;
  *out = counts[0];
  counts[1] = 0;
}

// set arg ticket: zeros [1]
// set arg parts: zeros [32]
// set arg out: result [1]
__global__ void fence_by_another_lane(unsigned* ticket, float* parts, float* out, int n) {
  if (threadIdx.x == 1) parts[blockIdx.x] = n;
  if (threadIdx.x != 0) return;
  __threadfence();
  if (atomicAdd(ticket, 1) == gridDim.x - 1) out[0] = parts[0];  // fault race
}

// set arg ticket: zeros [1]
// set arg parts: zeros [32]
// set arg out: result [1]
__global__ void ticket_read_by_another_lane(unsigned* ticket, float* parts, float* out, int n) {
  if (threadIdx.x >= 32) return;
  unsigned mine = 0;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = n;
    __threadfence();
    mine = atomicAdd(ticket, 1);
  }
  if (__shfl_sync(~0U, mine, 0) == gridDim.x - 1 && threadIdx.x == 1) out[0] = parts[0];  // fault race
}

// set arg ticket: zeros [1]
// set arg parts: zeros [32]
// set arg out: result [1]
__global__ void lanes_meet_round_the_ticket(unsigned* ticket, float* parts, float* out, int n) {
  if (threadIdx.x >= 32) return;
  unsigned mine = 0;
  if (threadIdx.x == 2) parts[blockIdx.x] = n;
  if (threadIdx.x < 4) __syncwarp(0xf);
  if (threadIdx.x == 0) {
    __threadfence();
    mine = atomicAdd(ticket, 1);
  }
  __syncwarp();
  if (__shfl_sync(~0U, mine, 0) == gridDim.x - 1 && threadIdx.x == 1) out[0] = parts[0];
}
