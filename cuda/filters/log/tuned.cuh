// A block rolls down a strip of the image, a batch of rows at a time. While it works on one batch,
// more is on its way to shared memory. Each thread keeps the unfinished sums of its columns in
// registers (tuned_math.hpp), so an input row is loaded once and summed once.
template <class S>  // a `Strip` of tuned_layout.hpp
__global__ void __launch_bounds__(S::threads, S::blocks_an_sm)
    log_tuned(Global<const float> in, const FoldedTaps __grid_constant__ taps, Global<Texel> out,
              Extent size, int strip_height, Look look) {
  using Floats = Pack<float, S::columns>;
  using Texels = Pack<Texel, S::columns>;
  const Shared<float> inputs = dynamic_shared<float>();
  const Shared<Texel> outputs = view_as<Texel>(inputs + S::input_floats);

  const int tid = threadIdx.x;
  const int mine = tid * S::columns;
  const StripColumns<S> strip(blockIdx.x, size.width);
  const int top = blockIdx.y * strip_height;
  const int height = min(strip_height, size.height - top);

  // Every other strip rolls upwards. Neighbours then read the rows that they share at the same
  // time, and the second read comes from the L2 cache.
  const int down = blockIdx.y % 2 == 0 ? 1 : -1;
  const int first_y = down > 0 ? top : top + height - 1;
  const int step = down * size.width;
  const int last_start = (size.height - 1) * size.width;

  if (strip.width < S::width) {  // threads past the image's edge read columns that no copy fills
    for (int i = tid; branch(i < S::input_floats); i += S::threads) inputs[i] = 0.0F;
  }

  RollingColumn<S::radius> columns[S::columns];
  // `row` counts output rows, and `at` is where that row starts in the image. They begin early
  // enough to fetch ahead and take in 2 R rows.
  int row = -2 * S::radius - S::ahead;
  int at = first_y * size.width + row * step;
  const auto input_start = [&](int b) {
    return max(min(at + (S::radius + b) * step, last_start), 0);
  };
  for (int turn = 0; row < height; row += S::batch, at += S::batch * step, turn = S::after(turn)) {
    __pipeline_wait_prior(S::stages - 2);
    __syncthreads();

    // Start a later batch's copies: the strip's middle, then its edges with the halo.
    if (row + S::ahead < height) {
      const Shared<float> next = inputs + (turn * S::batch * S::pitch + S::margin);
      if constexpr (S::rows == Rows::Narrow) {
        const auto copy_column = [&](int i) {
#pragma unroll
          for (int b = 0; b < S::batch; ++b) {
            const Global<const float> from = in + (input_start(S::ahead + b) + strip.left + tid);
            __pipeline_memcpy_async(next + (b * S::pitch + tid + i), from + i, sizeof(float));
          }
        };
        if (strip.width == S::width) {
#pragma unroll
          for (int i = 0; i < S::width; i += S::threads) copy_column(i);
        } else {
#pragma unroll 1
          for (int i = 0; branch(tid + i < strip.width); i += S::threads) copy_column(i);
        }
      } else if (branch(strip.in_middle(mine))) {
#pragma unroll
        for (int b = 0; b < S::batch; ++b) {
          const int start = input_start(S::ahead + b);
          __pipeline_memcpy_async(next + (b * S::pitch + mine),
                                  in + (start - S::shift(start) + strip.left + mine),
                                  sizeof(Floats));
        }
      }
      if (branch(tid % S::edge_team < S::edge_floats)) {
        const int place = strip.edge_place(tid % S::edge_team);
#pragma unroll
        for (int i = 0; i < S::batch; i += S::threads / S::edge_team) {
          const int b = i + tid / S::edge_team;
          const int start = input_start(S::ahead + b);
          const int x = max(min(strip.left + place - S::shift(start), size.width - 1), 0);
          __pipeline_memcpy_async(next + (b * S::pitch + place), in + (start + x), sizeof(float));
        }
      }
    }
    __pipeline_commit();
    if (row < -2 * S::radius) continue;

    // Roll this batch in.
    float response[S::batch][S::columns];
#pragma unroll
    for (int b = 0; b < S::batch; ++b) {
      const int first = (S::after(turn) * S::batch + b) * S::pitch + S::margin - S::halo;
      const auto line = view_as<Floats>(inputs + first);
      float window[S::window_packs * S::columns];
#pragma unroll
      for (int i = 0; i < S::window_packs; ++i) {
        const Floats pack = line[tid + i];
        for (int c = 0; c < S::columns; ++c) window[i * S::columns + c] = pack.at[c];
      }
      RowSums sums[S::columns];
      sum_rows<S::radius>(&window[S::halo], S::shift(input_start(b)), taps, sums);
#pragma unroll
      for (int c = 0; c < S::columns; ++c) response[b][c] = columns[c].advance(sums[c], taps);
    }
    if (row + S::batch <= 0) continue;

    // Store the rows that it completed.
    Texels texels[S::batch];
    finish_batch(response, texels, {strip.left + mine, first_y + down * row}, down, size, look);
    if constexpr (S::rows == Rows::Aligned) {
      if (branch(strip.stores(mine))) {
        each_row<S::batch>(row, height, [&](int b) {
          view_as<Texels>(out + (at + b * step + strip.left + mine))[0] = texels[b];
        });
      }
    } else {  // regroup, so that each narrow store of a warp covers neighbouring pixels
#pragma unroll
      for (int b = 0; b < S::batch; ++b) view_as<Texels>(outputs + b * S::width)[tid] = texels[b];
      __syncthreads();
      if (S::rows == Rows::Shifted && strip.width == S::width) {
        // The threads move left until each warp stores one 128-byte line, not parts of two. Those
        // that fall off the left end take the right end.
        each_row<S::batch>(row, height, [&](int b) {
          const int start = at + b * step + strip.left;
          const int first = tid - (start & 31);
          const int wrapped = first & (S::width - 1);
          const Texel end = outputs[b * S::width + wrapped];
          out[start + wrapped] = end;
          const Global<Texel> to = out + (start + first);
#pragma unroll
          for (int i = S::threads; i < S::width; i += S::threads) {
            const Texel texel = outputs[b * S::width + first + i];
            to[i] = texel;
          }
        });
      } else {
        each_row<S::batch>(row, height, [&](int b) {
          const Global<Texel> to = out + (at + b * step + strip.left + tid);
#pragma unroll
          for (int i = 0; i < S::width; i += S::threads) {
            if (branch(strip.stores(tid + i))) {
              const Texel texel = outputs[b * S::width + tid + i];
              to[i] = texel;
            }
          }
        });
      }
    }
  }
}
