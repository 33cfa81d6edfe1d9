//@ arg out: result
__global__ void trace(float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float nearest = 0;
  for (int s = 0; s < 20; ++s) {
    float u = x - (s * 397 % 1000) * width / 1000.0f, v = y - (s * 613 % 1000) * height / 1000.0f;
    float depth = 0.02f * height * height - u * u - v * v;
    if (depth > 0) nearest = fmaxf(nearest, sqrtf(depth) / height);
  }
  out[y * width + x] = nearest;
}
