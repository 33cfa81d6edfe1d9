// A grid of fixed size steps across the image, so each thread handles many pixels
// and the cost of starting a block is paid less often.
__global__ void gray_grid_stride(Global<const uchar4> in, Global<uchar4> out, Extent size,
                                 LumaWeights weights) {
  const int first_x = blockIdx.x * blockDim.x + threadIdx.x;
  const int first_y = blockIdx.y * blockDim.y + threadIdx.y;
  const int stride_x = gridDim.x * blockDim.x;
  const int stride_y = gridDim.y * blockDim.y;

  for (int y = first_y; branch(inside(first_x, y, size)); y += stride_y) {
    for (int x = first_x; branch(x < size.width); x += stride_x) {
      const int i = y * size.width + x;
      const uchar4 pixel = in[i];
      const unsigned char gray = gray_of(pixel.x, pixel.y, pixel.z, weights);
      out[i] = uchar4{gray, gray, gray, pixel.w};
    }
  }
}
