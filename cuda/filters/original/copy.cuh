// The input unchanged: one load and one store a thread. No filter can move less.
__global__ void original_copy(Global<const uchar4> in, Global<uchar4> out, Extent size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (branch(inside(x, y, size))) {
    const int i = y * size.width + x;
    const uchar4 pixel = in[i];
    out[i] = pixel;
  }
}
