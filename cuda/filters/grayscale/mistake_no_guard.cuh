// MISTAKE: no bounds guard. A thread past the right edge lands in the next row,
// and a thread past the bottom lands outside the buffer.
__global__ void gray_no_guard(Global<const uchar4> in, Global<uchar4> out, Extent size,
                              LumaWeights weights) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  const int i = y * size.width + x;
  const uchar4 pixel = in[i];
  const unsigned char gray = gray_of(pixel.x, pixel.y, pixel.z, weights);
  out[i] = uchar4{gray, gray, gray, pixel.w};
}
