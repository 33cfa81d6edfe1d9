//@ arg in: picture
//@ arg out: result
__global__ void mosaic(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = in[y / 12 * 12 * width + x / 12 * 12];
}
