// A block rolls down a strip of the image, a batch of rows at a time. While it works on one batch,
// the next is on its way to shared memory. Each thread keeps the unfinished sums of its columns in
// registers (tuned_math.hpp), so an input row is loaded once and summed once.
template <int radius>
__global__ void __launch_bounds__(Strip<radius>::threads, Strip<radius>::blocks_an_sm)
    log_tuned(Global<const float> in, const FoldedTaps __grid_constant__ taps, Global<Texel> out,
              Extent size, int strip_height, Look look) {
  using S = Strip<radius>;
  using Floats = Pack<float, S::columns>;
  using Texels = Pack<Texel, S::columns>;
  const Shared<float> inputs = dynamic_shared<float>();
  const Shared<Texel> outputs = view_as<Texel>(inputs + S::input_floats);

  const int tid = threadIdx.x;
  const int mine = tid * S::columns;
  const int left = blockIdx.x * S::width;
  const int top = blockIdx.y * strip_height;
  const int width = min(S::width, size.width - left);
  const int height = min(strip_height, size.height - top);
  const bool aligned = size.width % S::columns == 0;  // or else rows start between wide accesses
  const int halo_column = tid < S::halo ? tid - S::halo : width + tid - S::halo;
  const int halo_x = clamp_index(left + halo_column, size.width);

  // Every other strip rolls upwards. Neighbours then read the rows that they share at the same
  // time, and the second read comes from the L2 cache.
  const int down = blockIdx.y % 2 == 0 ? 1 : -1;
  const int first_y = down > 0 ? top : top + height - 1;
  const auto y_of = [&](int row) { return first_y + down * row; };
  const auto in_strip = [&](unsigned row) { return row < static_cast<unsigned>(height); };

  if (width < S::width) {  // threads past the image's edge read columns that no copy fills
    for (int i = tid; branch(i < S::input_floats); i += S::threads) inputs[i] = 0.0F;
  }

  RollingColumn<radius> columns[S::columns];
  // `row` counts output rows. It starts early enough to fetch one batch and take in 2 R rows.
  for (int row = -2 * radius - S::batch, turn = 0; row < height; row += S::batch, turn ^= 1) {
    __pipeline_wait_prior(0);
    __syncthreads();

    // Start the next batch's copies: the strip's own columns, then the halo on both sides.
    if (row + S::batch < height) {
      const Shared<float> next = inputs + (turn * S::batch * S::pitch + S::margin);
      int start[S::batch];
#pragma unroll
      for (int b = 0; b < S::batch; ++b) {
        const int y = y_of(row + S::batch + b + radius);
        start[b] = min(max(y, 0), size.height - 1) * size.width;
      }
      if (!aligned) {
#pragma unroll
        for (int b = 0; b < S::batch; ++b) {
          const Global<const float> from = in + (start[b] + left + tid);
#pragma unroll
          for (int i = 0; i < S::width; i += S::threads) {
            if (branch(tid + i < width)) {
              __pipeline_memcpy_async(next + (b * S::pitch + tid + i), from + i, sizeof(float));
            }
          }
        }
      } else if (branch(mine < width)) {
#pragma unroll
        for (int b = 0; b < S::batch; ++b) {
          __pipeline_memcpy_async(next + (b * S::pitch + mine), in + (start[b] + left + mine),
                                  sizeof(Floats));
        }
      }
      if (branch(tid < 2 * S::halo)) {
#pragma unroll
        for (int b = 0; b < S::batch; ++b) {
          __pipeline_memcpy_async(next + (b * S::pitch + halo_column), in + (start[b] + halo_x),
                                  sizeof(float));
        }
      }
      __pipeline_commit();
    }
    if (row < -2 * radius) continue;

    // Roll this batch in.
    float response[S::batch][S::columns];
#pragma unroll
    for (int b = 0; b < S::batch; ++b) {
      const int first = ((turn ^ 1) * S::batch + b) * S::pitch + S::margin - S::halo;
      const auto line = view_as<Floats>(inputs + first);
      float window[S::columns + 2 * S::halo];
#pragma unroll
      for (int i = 0; i <= 2 * S::halo / S::columns; ++i) {
        const Floats pack = line[tid + i];
        for (int c = 0; c < S::columns; ++c) window[i * S::columns + c] = pack.at[c];
      }
#pragma unroll
      for (int c = 0; c < S::columns; ++c) {
        response[b][c] = columns[c].advance(&window[S::halo + c], taps);
      }
    }
    if (row + S::batch <= 0) continue;

    // Store the rows that it completed.
    Texels texels[S::batch];
    finish_batch(response, texels, {left + mine, y_of(row)}, down, size, look);
    if (!aligned) {  // regroup, so that each narrow store of a warp covers neighbouring pixels
#pragma unroll
      for (int b = 0; b < S::batch; ++b) view_as<Texels>(outputs + b * S::width)[tid] = texels[b];
      __syncthreads();
#pragma unroll
      for (int b = 0; b < S::batch; ++b) {
        const Global<Texel> to = out + (y_of(row + b) * size.width + left + tid);
#pragma unroll
        for (int i = 0; i < S::width; i += S::threads) {
          if (branch(in_strip(row + b) && tid + i < width)) {
            const Texel texel = outputs[b * S::width + tid + i];
            to[i] = texel;
          }
        }
      }
    } else if (branch(mine < width)) {
#pragma unroll
      for (int b = 0; b < S::batch; ++b) {
        const int at = y_of(row + b) * size.width + left + mine;
        if (in_strip(row + b)) view_as<Texels>(out + at)[0] = texels[b];
      }
    }
  }
}
