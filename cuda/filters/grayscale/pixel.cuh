// One thread a pixel: find the pixel, check that it exists, load it, weigh it, store it.
__global__ void gray_pixel(Global<const uchar4> in, Global<uchar4> out, Extent size,
                           LumaWeights weights) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  // The grid is rounded up, so some threads hang over the right and bottom edges.
  if (branch(inside(x, y, size))) {  // x < size.width && y < size.height
    const int i = y * size.width + x;
    const uchar4 pixel = in[i];
    const unsigned char gray = gray_of(pixel.x, pixel.y, pixel.z, weights);
    out[i] = uchar4{gray, gray, gray, pixel.w};
  }
}
