// Cooperative groups, with the marks of faults.cu.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// set arg out: result [up(n, 256)]
__global__ void tiles_then_block(const float* in, float* out, int n) {
  __shared__ float part[16];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  float v = in[min(int(blockIdx.x * blockDim.x + threadIdx.x), n - 1)];
  for (int gap = 8; gap > 0; gap /= 2) v += tile.shfl_down(v, gap);
  if (tile.thread_rank() == 0) part[tile.meta_group_rank()] = v;
  block.sync();
  if (block.thread_rank() != 0) return;
  for (int k = 1; k < 16; ++k) v += part[k];
  out[blockIdx.x] = v;
}

__global__ void exchange_within_a_tile(const float* in, float* out, int n) {
  __shared__ float part[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = in[min(i, n - 1)];
  cg::tiled_partition<8>(cg::this_thread_block()).sync();
  if (i < n) out[i] = part[threadIdx.x ^ 7];
}

__global__ void exchange_between_tiles(const float* in, float* out, int n) {
  __shared__ float part[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = in[min(i, n - 1)];
  cg::tiled_partition<8>(cg::this_thread_block()).sync();
  if (i < n) out[i] = part[threadIdx.x ^ 8];  // fault race
}

// set arg count: zeros [1]
// set arg out: result zeros [n]
__global__ void active_lanes_share_an_atomic(const float* in, int* count, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || in[i] < 0.5f) return;
  cg::coalesced_group active = cg::coalesced_threads();
  int base;
  if (active.thread_rank() == 0) base = atomicAdd(count, active.size());
  out[active.shfl(base, 0) + active.thread_rank()] = in[i];
}

__global__ void sum_of_two_warps(const float* in, float* out, int n) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float sum = cg::reduce(tile, i < n ? in[i] : 0.0f, cg::plus<float>());
  if (i < n) out[i] = sum;
}

__global__ void exchange_within_a_wide_tile(const float* in, float* out, int n) {
  __shared__ float part[256];
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = in[min(i, n - 1)];
  tile.sync();
  if (i < n) out[i] = part[threadIdx.x ^ 127];
  if (i < n) out[i] += part[threadIdx.x ^ 128];  // fault race
}

// set arg spare: scratch
__global__ void reverse_across_the_grid(const float* in, float* spare, float* out, int n) {
  __shared__ float own[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  own[threadIdx.x] = blockIdx.x;
  if (i < n) spare[i] = in[i];
  cg::this_grid().sync();
  if (i < n) out[i] = spare[n - 1 - i] + own[255 - threadIdx.x];
}

// set arg spare: scratch
__global__ void second_grid_sync_missing(const float* in, float* spare, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) spare[i] = in[i];
  cg::this_grid().sync();
  if (i < n) out[i] = spare[n - 1 - i];  // fault race
  if (i < n) spare[i] = -1;
}

__global__ void one_block_skips_grid_sync(float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x != 2) cg::this_grid().sync();  // fault barrier
  if (i < n) out[i] = 1;
}
