// MISTAKE: x comes from the .y indices and y from the .x ones, but the grid
// is still sized the right way round. Only a square image hides it.
__global__ void gray_swapped_xy(Global<const uchar4> in, Global<uchar4> out, Extent size,
                                LumaWeights weights) {
  const int x = blockIdx.y * blockDim.y + threadIdx.y;
  const int y = blockIdx.x * blockDim.x + threadIdx.x;

  if (branch(inside(x, y, size))) {
    const int i = y * size.width + x;
    const uchar4 pixel = in[i];
    const unsigned char gray = gray_of(pixel.x, pixel.y, pixel.z, weights);
    out[i] = uchar4{gray, gray, gray, pixel.w};
  }
}
