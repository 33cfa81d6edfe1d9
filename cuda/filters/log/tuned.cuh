// Both separable passes in one kernel: columns into shared memory, then rows out of it.
__global__ void log_tuned(Global<const float> in, const Taps __grid_constant__ taps,
                          Global<Texel> out, Extent size, int k, Look look) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y;
  const Shared<float2> sums = dynamic_shared<float2>();
  const int span = blockDim.x + k - 1;
  const int left = blockIdx.x * blockDim.x - k / 2;
  for (int i = threadIdx.x; branch(i < span); i += blockDim.x) {
    float2 sum{0.0F, 0.0F};
    for (int tap = 0; tap < k; ++tap) {
      const int in_y = clamp_index(y + tap - k / 2, size.height);
      const float value = in[in_y * size.width + clamp_index(left + i, size.width)];
      sum.x += value * taps.g[tap];
      sum.y += value * taps.d[tap];
    }
    sums[i] = sum;
  }
  __syncthreads();
  if (branch(inside(x, y, size))) {
    float response = 0.0F;
    for (int tap = 0; tap < k; ++tap) {
      const float2 sum = sums[threadIdx.x + tap];
      response += sum.x * taps.d[tap] + sum.y * taps.g[tap];
    }
    out[y * size.width + x] = finish(response, x, y, size, look);
  }
}
