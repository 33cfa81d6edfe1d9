// The weights travel as a kernel argument, which lives in constant memory. All lanes of
// a warp want the same weight at the same time, and one read serves them all.
__global__ void log_constant_weights(Global<const float> in,
                                     const Weights __grid_constant__ weights, Global<Texel> out,
                                     Extent size, int k, Look look) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  if (branch(inside(x, y, size))) {
    float sum = 0.0F;
    for (int row = 0; row < k; ++row) {
      const int in_y = clamp_index(y + row - k / 2, size.height);
      float row_sum = 0.0F;  // short sums lose less to rounding
      for (int column = 0; column < k; ++column) {
        const int in_x = clamp_index(x + column - k / 2, size.width);
        const float value = in[in_y * size.width + in_x];
        const float weight = weights.at[row * k + column];
        row_sum += value * weight;
      }
      sum += row_sum;
    }
    out[y * size.width + x] = finish(sum, x, y, size, look);
  }
}
