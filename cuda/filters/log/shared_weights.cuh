// The block copies the weights to shared memory once, and every thread reads them there.
__global__ void log_shared_weights(Global<const float> in, Global<const float> weights,
                                   Global<Texel> out, Extent size, int k, Look look) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  // A strided loop, since the block may have fewer threads than there are weights.
  const Shared<float> shared_weights = dynamic_shared<float>();
  const int tid = threadIdx.y * blockDim.x + threadIdx.x;
  for (int i = tid; branch(i < k * k); i += blockDim.x * blockDim.y) {
    const float weight = weights[i];
    shared_weights[i] = weight;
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
