// How the tuned kernel divides an image among blocks, threads and shared memory.
#pragma once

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
  /// As many as the SM's 65,536 registers hold. The compiler is held to it.
  static constexpr int blocks_an_sm = (radius <= 7    ? 512
                                       : radius <= 11 ? 384
                                       : radius <= 16 ? 256
                                       : radius <= 23 ? 384
                                                      : 256) /
                                      threads;

  static constexpr int batch = 4;                        ///< rows between barriers
  static constexpr int halo = divide_up(radius, 4) * 4;  ///< keeps 16-byte accesses aligned
  static constexpr int pitch = width + 2 * halo;
  static constexpr int input_floats = 2 * batch * pitch;  ///< one batch in use, one on its way
  static constexpr int shared_bytes = (input_floats + batch * width) * sizeof(float);
};

}  // namespace wg
