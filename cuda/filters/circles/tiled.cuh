// Threads visit the pixels tile by tile, so a warp is a compact patch (8 x 4 in an 8 x 8 tile).
// Fewer patches than strips touch a ring, and so fewer warps pay for the costly branch.
__global__ void circles_tiled(Global<Texel> out, Divisors size, Circles circles, Divisors tile,
                              Divisor tiles_a_row) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned which_tile = i / tile.area;
  const unsigned in_tile = i % tile.area;
  const int x = which_tile % tiles_a_row * tile.width + in_tile % tile.width;
  const int y = which_tile / tiles_a_row * tile.height + in_tile / tile.width;

  if (branch(inside(x, y, size))) {
    Texel colour = background(x, y, size);
    if (branch(on_circle(x, y, circles))) {
      colour = circle_colour(x, circles);
    }
    out[y * size.width + x] = colour;
  }
}
