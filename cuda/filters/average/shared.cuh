// The block loads each pixel once, with a halo at both ends, and the windows read shared memory.
__global__ void average_shared(Global<const float> in, Global<Texel> out, Extent size, int window) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  const int span = blockDim.x + window - 1;
  const int left = blockIdx.x * blockDim.x - window / 2;
  const Shared<float> row = dynamic_shared<float>() + threadIdx.y * span;
  for (int i = threadIdx.x; branch(i < span && y < size.height); i += blockDim.x) {
    const float value = in[y * size.width + clamp_index(left + i, size.width)];
    row[i] = value;
  }
  __syncthreads();

  if (branch(inside(x, y, size))) {
    float sum = 0.0F;
    for (int tap = 0; tap < window; ++tap) {
      const float value = row[threadIdx.x + tap];
      sum += value;
    }
    out[y * size.width + x] = mean_colour(sum, window);
  }
}
