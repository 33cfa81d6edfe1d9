// MISTAKE: one weight a thread. A block of fewer than K x K threads leaves the rest unset.
__global__ void log_short_load(Global<const float> in, Global<const float> weights,
                               Global<Texel> out, Extent size, int k, Look look) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  const Shared<float> shared_weights = dynamic_shared<float>();
  const int tid = threadIdx.y * blockDim.x + threadIdx.x;
  if (branch(tid < k * k)) {
    const float weight = weights[tid];
    shared_weights[tid] = weight;
  }
  __syncthreads();

  if (branch(inside(x, y, size))) {
    float sum = 0.0F;
    for (int row = 0; row < k; ++row) {
      const int in_y = clamp_index(y + row - k / 2, size.height);
      float row_sum = 0.0F;  // short sums lose less to rounding
      for (int column = 0; column < k; ++column) {
        const int in_x = clamp_index(x + column - k / 2, size.width);
        const float value = in[in_y * size.width + in_x];
        const float weight = shared_weights[row * k + column];
        row_sum += value * weight;
      }
      sum += row_sum;
    }
    out[y * size.width + x] = finish(sum, x, y, size, look);
  }
}
