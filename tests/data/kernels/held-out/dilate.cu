//@ arg in: picture
//@ arg out: result
__global__ void dilate(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float most = 0;
  for (int v = max(y - 2, 0); v <= min(y + 2, height - 1); ++v) {
    for (int u = max(x - 2, 0); u <= min(x + 2, width - 1); ++u)
      most = fmaxf(most, in[v * width + u]);
  }
  out[y * width + x] = most;
}
