// Threads visit the pixels row by row, so a warp is a strip of 32 x 1 pixels.
// A strip that touches a ring anywhere waits for the whole costly branch.
__global__ void circles_raster(Global<Texel> out, Divisors size, Circles circles) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = i % size.width;
  const int y = i / size.width;

  if (branch(inside(x, y, size))) {
    Texel colour = background(x, y, size);
    if (branch(on_circle(x, y, circles))) {
      colour = circle_colour(x, circles);
    }
    out[y * size.width + x] = colour;
  }
}
