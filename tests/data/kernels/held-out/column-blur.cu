//@ arg in: picture
//@ arg out: result
__global__ void blur(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int k = -7; k <= 7; ++k) sum += in[min(max(y + k, 0), height - 1) * width + x];
  out[y * width + x] = sum / 15;
}
