// The edges view needs its neighbours' responses, so it runs as a pass of its own.
__global__ void log_edges(Global<const float> response, Global<Texel> out, Extent size,
                          float threshold) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (branch(inside(x, y, size))) {
    const float here = response[y * size.width + x];
    const float right = response[y * size.width + clamp_index(x + 1, size.width)];
    const float below = response[clamp_index(y + 1, size.height) * size.width + x];
    out[y * size.width + x] = edge_colour(here, right, below, threshold);
  }
}
