// Faults that learners make, one to a kernel. A `// set` line stands for a `//@` line of the kernel
// below it. A line that ends in `// fault KIND` must get that fault, and no other line may get one.
#include <assert.h>

#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void no_guard(const float* in, float* out, int n) {
  float v = in[X];  // fault out-of-bounds
  if (X < n) out[X] = v;
}

__global__ void guard_off_by_one(float* out, int n) {
  if (X <= n) out[X] = 1;  // fault out-of-bounds
}

__global__ void left_neighbour(const float* in, float* out, int n) {
  if (X < n) out[X] = in[X - 1];  // fault out-of-bounds
}

__global__ void unsigned_neighbour(const float* in, float* out, int n) {
  unsigned i = X;
  if (i < n) out[i] = in[i - 1];  // fault out-of-bounds
}

__global__ void tile_without_halo(const float* in, float* out, int width, int height) {
  __shared__ float tile[16][16];
  tile[threadIdx.y][threadIdx.x] = in[min(Y, height - 1) * width + min(X, width - 1)];
  __syncthreads();
  if (X < width && Y < height) out[Y * width + X] = tile[threadIdx.y + 1][threadIdx.x];  // fault out-of-bounds
}

__global__ void no_dynamic_shared(const float* in, float* out, int n) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = in[min(X, n - 1)];  // fault out-of-bounds
  __syncthreads();
  if (X < n) out[X] = staged[255 - threadIdx.x];  // fault out-of-bounds
}

__constant__ float taps[3] = {1, 2, 1};
__global__ void past_the_taps(float* out, int n) {
  if (X < n) out[X] = taps[X % 4];  // fault out-of-bounds
}

__global__ void misaligned_store(float* out, int n) {
  if (X == 0) out[0] = out[n - 1] = 0;
  if (2 * X + 2 < n) *reinterpret_cast<float2*>(out + 2 * X + 1) = make_float2(1, 2);  // fault misaligned
}

// set arg out: result [1]
__global__ void atomic_on_unset_result(const float* in, float* out, int n) {
  if (X < n) atomicAdd(out, in[X]);  // fault uninitialised
}

// set arg out: result
__global__ void add_to_unset_result(const float* in, float* out, int n) {
  if (X < n) out[X] += in[X];  // fault uninitialised
}

// set arg spare: scratch
__global__ void read_scratch(const float* spare, float* out, int n) {
  if (X < n) out[X] = spare[X];  // fault uninitialised
}

__global__ void unset_sum(const float* in, float* out, int n) {
  float sum;
  for (int k = 0; k < n; k += 1000) sum += in[k];  // fault uninitialised
  if (X < n) out[X] = sum;
}

__global__ void unset_on_one_path(const float* in, float* out, int n) {
  if (X >= n) return;
  float level;
  if (in[X] > 0.5f) level = 1;
  out[X] = level;  // fault uninitialised
}

__global__ void unset_local_array(const float* in, float* out, int n) {
  if (X >= n) return;
  float sums[4];
  for (int k = 0; k < 8; ++k) sums[(X + k) % 4] += in[k];  // fault uninitialised
  out[X] = sums[0];
}

__global__ void reduce_without_padding(const float* in, float* out, int n) {
  __shared__ float part[256];
  if (X < n) part[threadIdx.x] = in[X];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 256; ++k) sum += part[k];  // fault uninitialised
  if (X < n) out[X] = sum;
}

// set arg out: result gray
__global__ void halo_of_bytes_not_loaded(unsigned char* out, int n) {
  __shared__ unsigned char part[257];
  part[threadIdx.x] = X;
  __syncthreads();
  if (X < n) out[X] = (part[threadIdx.x] + part[threadIdx.x + 1]) / 2;  // fault uninitialised
}

__global__ void return_before_loading(const float* in, float* out, int n) {
  __shared__ float part[256];
  if (X >= n) return;
  part[threadIdx.x] = in[X];
  __syncthreads();  // fault barrier
  out[X] = part[255 - threadIdx.x];  // fault uninitialised
}

// set blocks: width / 16, height / 16
__global__ void grid_rounded_down(float* out, int width, int height) {
  if (X < width && Y < height) out[Y * width + X] = 1;  // fault unwritten
}

__global__ void border_skipped(float* out, int width, int height) {
  if (X > 0 && Y > 0 && X < width - 1 && Y < height - 1) out[Y * width + X] = 1;  // fault unwritten
}

__global__ void no_else(const float* in, float* out, int n) {
  if (X < n && in[X] > 0.5f) out[X] = 1;  // fault unwritten
}

__global__ void alpha_forgotten(uchar4* out, int n) {
  if (X < n) out[X].x = out[X].y = out[X].z = 9;  // fault unwritten
}

// set arg out: result zeros [1]
__global__ void sum_without_atomic(const float* in, float* out, int n) {
  if (X < n) out[0] += in[X];  // fault race
}

// set arg out: result zeros [1]
// set block: 32
// set blocks: 1
__global__ void lanes_store_their_number(int* out) {
  out[0] = threadIdx.x;  // fault race
}

// set arg out: result [256]
__global__ void block_index_forgotten(const float* in, float* out, int n) {
  if (X < n) out[threadIdx.x] = in[X];  // fault race
}

// set arg data: result picture
__global__ void blur_in_place(float* data, int n) {
  if (X > 0 && X < n - 1) data[X] = (data[X - 1] + data[X + 1]) / 2;  // fault race
}

// set arg out: result zeros [1]
__global__ void cleared_by_one_block(const float* in, float* out, int n) {
  if (X == 0) out[0] = 0;
  __syncthreads();
  if (X < n) atomicAdd(out, in[X]);  // fault race
}

// set arg out: result zeros [1]
__global__ void maximum_without_atomic(const float* in, float* out, int n) {
  if (X < n && in[X] > out[0])  // fault race
    out[0] = in[X];
}

// The first warp runs first in the emulator, so the picture is right.
__global__ void broadcast_without_barrier(const float* in, float* out, int n) {
  __shared__ float first;
  if (threadIdx.x == 0) first = in[X];
  if (X < n) out[X] = first;  // fault race
}

__global__ void broadcast_from_the_last(const float* in, float* out, int n) {
  __shared__ float last;
  if (threadIdx.x == 255) last = in[0];
  if (X < n) out[X] = last;  // fault race
}

__global__ void second_barrier_missing(const float* in, float* out, int n) {
  __shared__ float part[256];
  float sum = 0;
  for (int k = 0; k + 256 <= n; k += 2048) {
    part[threadIdx.x] = in[k + threadIdx.x];
    __syncthreads();
    sum += part[255 - threadIdx.x];  // fault race
  }
  if (X < n) out[X] = sum;
}

__global__ void scan_in_place(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  for (int gap = 1; gap < 256; gap *= 2) {
    __syncthreads();
    if (threadIdx.x >= gap) part[threadIdx.x] += part[threadIdx.x - gap];  // fault race
  }
  if (X < n) out[X] = part[threadIdx.x];
}

// set block: 64
// set arg out: result [up(n, 64)]
__global__ void volatile_warp_reduction(const float* in, float* out, int n) {
  __shared__ volatile float part[64];
  part[threadIdx.x] = in[min(X, n - 1)];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (int gap = 32; gap > 0; gap /= 2) part[threadIdx.x] += part[threadIdx.x + gap];  // fault race
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

__global__ void syncwarp_for_a_block(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  __syncwarp();
  if (X < n) out[X] = part[threadIdx.x ^ 32];  // fault race
}

__global__ void halves_sync_apart(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  __syncwarp(threadIdx.x & 16 ? 0xffff0000 : 0x0000ffff);
  if (X < n) out[X] = part[threadIdx.x ^ 16];  // fault race
}

__global__ void word_over_bytes(unsigned* out, int n) {
  __shared__ unsigned words[256];
  words[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 200) reinterpret_cast<unsigned char*>(words)[7] = 1;
  if (X < n) out[X] = words[threadIdx.x];  // fault race
}

// set arg parts: zeros [32]
// set arg out: result [1]
__global__ void last_block_by_number(float* parts, float* out, int n) {
  if (threadIdx.x == 0) parts[blockIdx.x] = n;
  __threadfence();
  __syncthreads();
  if (X == gridDim.x * blockDim.x - 1) out[0] = parts[0];  // fault race
}

// set arg ticket: zeros [1]
// set arg parts: zeros [32]
// set arg out: result [1]
__global__ void ticket_without_fence(unsigned* ticket, float* parts, float* out, int n) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = n;
  if (atomicAdd(ticket, 1) == gridDim.x - 1) out[0] = parts[0];  // fault race
}

__global__ void barrier_on_each_side(const float* in, float* out, int n) {
  float v = 0;
  if (threadIdx.x < 128) {
    v = in[threadIdx.x];
    __syncthreads();  // fault barrier
  } else {
    __syncthreads();
  }
  if (X < n) out[X] = v;
}

// set arg out: result [up(n, 256)]
__global__ void barrier_inside_the_if(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  __syncthreads();
  for (int gap = 128; gap > 0; gap /= 2) {
    if (threadIdx.x < gap) {
      part[threadIdx.x] += part[threadIdx.x + gap];
      __syncthreads();  // fault barrier
    }
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

// set arg out: result [up(n, 32)]
__global__ void shuffle_after_return(const float* in, float* out, int n) {
  if (X >= n) return;
  float v = in[X];
  for (int gap = 16; gap > 0; gap /= 2) v += __shfl_down_sync(~0u, v, gap);  // fault warp-mask
  if (X % 32 == 0) out[X / 32] = v;
}

__global__ void mask_of_one(const float* in, float* out, int n) {
  const int bright = __any_sync(1, in[min(X, n - 1)] > 0.5f);  // fault warp-mask
  if (X < n) out[X] = bright;
}

__global__ void full_mask_in_a_branch(const float* in, float* out, int n) {
  float v = in[min(X, n - 1)];
  if (threadIdx.x % 32 < 16) v += __shfl_down_sync(~0u, v, 16);  // fault warp-mask
  __syncthreads();
  if (X < n) out[X] = v;
}

__global__ void failed_assert(const float* in, float* out, int n) {
  assert(X < n);  // fault assert
  if (X < n) out[X] = in[X];
}

__global__ void trap(float* out, int n) {
  if (X == 300) __trap();  // fault assert
  if (X < n) out[X] = 1;
}

__global__ void texture(float* out, int n) {
  int width;
  asm("txq.width.b32 %0, [%1];" : "=r"(width) : "l"(out));  // fault unsupported
  if (X < n) out[X] = width;
}
