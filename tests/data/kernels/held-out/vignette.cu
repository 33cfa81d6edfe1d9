//@ arg in: picture
//@ arg out: result
__global__ void vignette(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float u = 2.0f * x / width - 1, v = 2.0f * y / height - 1, gain = expf(-u * u - v * v);
  uchar4 p = in[y * width + x];
  out[y * width + x] = make_uchar4(p.x * gain, p.y * gain, p.z * gain, p.w);
}
