// Each thread loads its whole window, so neighbours load the same pixels again.
__global__ void average_naive(Global<const float> in, Global<Texel> out, Extent size, int window) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  if (branch(inside(x, y, size))) {
    float sum = 0.0F;
    for (int tap = 0; tap < window; ++tap) {
      const float value = in[y * size.width + clamp_index(x + tap - window / 2, size.width)];
      sum += value;
    }
    out[y * size.width + x] = mean_colour(sum, window);
  }
}
