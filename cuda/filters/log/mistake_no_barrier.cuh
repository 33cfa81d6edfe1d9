// MISTAKE: no barrier. A thread reads parts of the tile that other threads have yet to load.
__global__ void log_no_barrier(Global<const float> in, const Weights __grid_constant__ weights,
                               Global<Texel> out, Extent size, int k, Look look) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  const Shared<float> tile = dynamic_shared<float>();
  const int tile_width = blockDim.x + k - 1;
  const int tile_height = blockDim.y + k - 1;
  const int left = blockIdx.x * blockDim.x - k / 2;
  const int top = blockIdx.y * blockDim.y - k / 2;
  const int tid = threadIdx.y * blockDim.x + threadIdx.x;
  for (int i = tid; branch(i < tile_width * tile_height); i += blockDim.x * blockDim.y) {
    const int in_x = clamp_index(left + i % tile_width, size.width);
    const int in_y = clamp_index(top + i / tile_width, size.height);
    const float value = in[in_y * size.width + in_x];
    tile[i] = value;
  }
  // __syncthreads() belongs here

  if (branch(inside(x, y, size))) {
    float sum = 0.0F;
    for (int row = 0; row < k; ++row) {
      const int first = (threadIdx.y + row) * tile_width + threadIdx.x;
      float row_sum = 0.0F;  // short sums lose less to rounding
      for (int column = 0; column < k; ++column) {
        const float value = tile[first + column];
        row_sum += value * weights.at[row * k + column];
      }
      sum += row_sum;
    }
    out[y * size.width + x] = finish(sum, x, y, size, look);
  }
}
