// Four pixels a thread, in one 16-byte load and one 16-byte store.
__device__ __forceinline__ Texel gray_texel(Texel pixel, LumaWeights weights) {
  const unsigned gray = gray_of(pixel & 255U, pixel >> 8 & 255U, pixel >> 16 & 255U, weights);
  return gray * 0x010101U | (pixel & 0xff000000U);
}

__global__ void gray_tuned(Global<const Texel> in, Global<Texel> out, int pixels,
                           LumaWeights weights) {
  const int quad = blockIdx.x * blockDim.x + threadIdx.x;
  if (branch(4 * quad + 3 < pixels)) {
    const uint4 four = view_as<uint4>(in)[quad];
    view_as<uint4>(out)[quad] = uint4{gray_texel(four.x, weights), gray_texel(four.y, weights),
                                      gray_texel(four.z, weights), gray_texel(four.w, weights)};
  } else {
    for (int i = 4 * quad; branch(i < pixels); ++i) {
      const Texel pixel = in[i];
      out[i] = gray_texel(pixel, weights);
    }
  }
}
