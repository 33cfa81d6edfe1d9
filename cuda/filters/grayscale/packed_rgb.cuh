// Three bytes a pixel, as image files store them: each thread makes three one-byte loads,
// and each of them asks for the same sectors again.
__global__ void gray_packed_rgb(Global<const unsigned char> in, Global<uchar4> out, Extent size,
                                LumaWeights weights) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (branch(inside(x, y, size))) {
    const int i = y * size.width + x;
    const unsigned char red = in[3 * i];
    const unsigned char green = in[3 * i + 1];
    const unsigned char blue = in[3 * i + 2];
    const unsigned char gray = gray_of(red, green, blue, weights);
    out[i] = uchar4{gray, gray, gray, 255};
  }
}
