//@ arg in: picture gray
//@ arg out: result gray
__global__ void dither(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int level = (x & 1) * 128 + (y & 1) * 64 + (x & 2) * 16 + (y & 2) * 8;
  out[y * width + x] = in[y * width + x] > level ? 255 : 0;
}
