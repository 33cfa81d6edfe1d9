#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernel/geometry.hpp"

namespace wg {

/// The three compilations of every kernel file.
enum class Build {
  Emulated,  ///< by the host compiler, for the emulator
  Gpu,       ///< by nvcc, as written
  Stamped,   ///< by nvcc, inside a wrapper that notes each block's SM and times
};

/// A kernel argument that points at memory. `data` is null where only addresses are wanted.
template <class T>
struct Buffer {
  T* data = nullptr;
  std::size_t count = 0;
  const char* name = "";
};

/// What stands between `<<<` and `>>>`.
struct Shape {
  Extent grid;
  Extent block;
  std::size_t shared_bytes = 0;
  /// The block that writes a pixel. It only says which block to trace; tests hold it to the record.
  std::function<Point(Point)> block_at;
};

/// Where and when one block of a `Build::Stamped` launch ran.
struct BlockStamp {
  unsigned long long start_ns;
  unsigned long long end_ns;
  unsigned sm;
};

/// One kernel with its shape and its arguments bound.
struct Launch {
  std::string kernel;
  Shape shape;

  std::function<void()> run_thread;  ///< `Build::Emulated`

  const void* function = nullptr;  ///< the GPU builds, as `cudaLaunchKernel` takes them
  std::vector<void*> arguments;
  std::shared_ptr<void> argument_storage;
};

/// A variant's launches, in order.
using Plan = std::vector<Launch>;

/// A 2D grid, rounded up, in which each block writes a tile of `tile` pixels.
inline Shape cover(Extent size, Extent block, Extent tile, std::size_t shared_bytes = 0) {
  return {{divide_up(size.width, tile.width), divide_up(size.height, tile.height)},
          block,
          shared_bytes,
          [tile](Point p) { return Point{p.x / tile.width, p.y / tile.height}; }};
}

/// A 2D grid with one thread a pixel.
inline Shape cover(Extent size, Extent block, std::size_t shared_bytes = 0) {
  return cover(size, block, block, shared_bytes);
}

/// A 1D grid, rounded up, in which each block writes `run` pixels of the flattened image.
inline Shape cover_flat(Extent size, int threads, int run) {
  return {{divide_up(static_cast<int>(size.area()), run), 1}, {threads, 1}, 0, [=](Point p) {
            return Point{(p.y * size.width + p.x) / run, 0};
          }};
}

}  // namespace wg
