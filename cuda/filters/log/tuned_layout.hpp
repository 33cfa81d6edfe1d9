// How the tuned kernel divides an image among blocks, threads and shared memory.
#pragma once

#include <algorithm>

#include "kernel/geometry.hpp"

namespace wg {

/// Neighbouring values that move in one access.
template <class T, int count>
struct alignas(count * sizeof(T)) Pack {
  T at[count];
};

/// A block's strip of the image.
template <int radius>
struct Strip {
  static constexpr int width = 256;
  /// A thread's columns. Each takes 2 R registers, of the 255 that a thread may have.
  static constexpr int columns = radius <= 16 ? 4 : 2;
  static constexpr int threads = width / columns;
  static constexpr int sums_a_thread = 2 * radius * columns;
  /// As many as an SM's registers hold with no spills. The compiler is held to this.
  static constexpr int blocks_an_sm = (sums_a_thread <= 56   ? 512
                                       : sums_a_thread <= 92 ? 384
                                                             : 256) /
                                      threads;

  static constexpr int batch = 4;                        ///< rows between barriers
  static constexpr int halo = divide_up(radius, 4) * 4;  ///< keeps 16-byte reads aligned
  /// The room on each side of a row in shared memory, 128 bytes. Asynchronous copies to a row that
  /// starts 16 bytes past such a boundary fetch every sector twice.
  static constexpr int margin = 32;
  static constexpr int pitch = width + 2 * margin;
  static constexpr int input_floats = 2 * batch * pitch;  ///< one batch in use, one on its way
  static constexpr int shared_bytes = (input_floats + batch * width) * sizeof(float);
  static_assert(halo <= margin && 2 * halo <= threads);

  /// Each strip takes in 2 R rows before its first output, so strips are as tall as lets all blocks
  /// run at once. The smallest filter has arithmetic to spare and takes short strips instead: the
  /// running blocks then work on one band of the image, which suits DRAM.
  static int height(Extent size, int sm_count) {
    const int strips_down = std::max(sm_count * blocks_an_sm / divide_up(size.width, width), 1);
    const int one_wave = std::max({divide_up(size.height, strips_down), radius, 8});
    const int short_strip = size.width % columns == 0 ? 10 : 14;  // by measurement
    return radius == 1 ? std::min(one_wave, short_strip) : one_wave;
  }
};

}  // namespace wg
