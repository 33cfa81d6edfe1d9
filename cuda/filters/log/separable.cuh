// H(x, y) = d(x) g(y) + g(x) d(y), so a pass along rows and a pass down columns
// do in 4K multiplications what the window does in K x K.
__global__ void log_rows(Global<const float> in, const Taps __grid_constant__ taps,
                         Global<float> by_g, Global<float> by_d, Extent size, int k) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (branch(inside(x, y, size))) {
    float g_sum = 0.0F;
    float d_sum = 0.0F;
    for (int tap = 0; tap < k; ++tap) {
      const float value = in[y * size.width + clamp_index(x + tap - k / 2, size.width)];
      g_sum += value * taps.g[tap];
      d_sum += value * taps.d[tap];
    }
    by_g[y * size.width + x] = g_sum;
    by_d[y * size.width + x] = d_sum;
  }
}

__global__ void log_columns(Global<const float> by_g, Global<const float> by_d,
                            const Taps __grid_constant__ taps, Global<Texel> out, Extent size,
                            int k, Look look) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (branch(inside(x, y, size))) {
    float sum = 0.0F;
    for (int tap = 0; tap < k; ++tap) {
      const int i = clamp_index(y + tap - k / 2, size.height) * size.width + x;
      const float g_sum = by_g[i];
      const float d_sum = by_d[i];
      sum += g_sum * taps.d[tap] + d_sum * taps.g[tap];
    }
    out[y * size.width + x] = finish(sum, x, y, size, look);
  }
}
