// One block a row and one thread a column. There is no index arithmetic and no guard,
// but a block holds at most 1,024 threads, and so the image at most 1,024 columns.
__global__ void log_row_per_block(Global<const float> in, Global<const float> weights,
                                  Global<Texel> out, Extent size, int k, Look look) {
  const int x = threadIdx.x;
  const int y = blockIdx.y;

  float sum = 0.0F;
  for (int row = 0; row < k; ++row) {
    const int in_y = clamp_index(y + row - k / 2, size.height);
    float row_sum = 0.0F;  // short sums lose less to rounding
    for (int column = 0; column < k; ++column) {
      const int in_x = clamp_index(x + column - k / 2, size.width);
      const float value = in[in_y * size.width + in_x];
      const float weight = weights[row * k + column];
      row_sum += value * weight;
    }
    sum += row_sum;
  }
  out[y * size.width + x] = finish(sum, x, y, size, look);
}
