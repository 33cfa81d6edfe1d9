// Faulty grayscale kernels and launches. Only the host compiler sees them.
#include "filters/build.hpp"
#include "filters/luma.hpp"

namespace wg::emulated {
namespace {

#include "filters/grayscale/mistake_no_guard.cuh"
#include "filters/grayscale/mistake_swapped_xy.cuh"
#include "filters/grayscale/pixel.cuh"

template <auto kernel>
Plan plan(const char* name, const Planning& job, const Shape& shape) {
  return {launch<kernel>(name, shape, job.input<uchar4>(Input::Rgba), job.out<uchar4>(), job.size,
                         luma_weights(job.params))};
}

Plan no_guard(const Planning& job) {
  return plan<gray_no_guard>("gray_no_guard", job, cover(job.size, job.block));
}

Plan grid_rounded_down(const Planning& job) {
  Shape shape = cover(job.size, job.block);
  shape.grid = {job.size.width / job.block.width, job.size.height / job.block.height};
  return plan<gray_pixel>("gray_pixel", job, shape);
}

Plan swapped_xy(const Planning& job) {
  Shape shape = cover(job.size, job.block);
  shape.block_at = [block = job.block](Point p) {
    return Point{p.y / block.width, p.x / block.height};
  };
  return plan<gray_swapped_xy>("gray_swapped_xy", job, shape);
}

Plan too_many_threads(const Planning& job) {
  return plan<gray_pixel>("gray_pixel", job, cover(job.size, {64, 32}));
}

}  // namespace

std::vector<Mistake> grayscale_mistakes() {
  return {
      {"no-guard", "No bounds guard", "pixel", no_guard,
       "Nothing at the launch, and often nothing at all: the stray bytes may belong to another "
       "allocation. Where they do not, the next call that waits for the GPU returns "
       "cudaErrorIllegalAddress and CUDA is lost to the process. compute-sanitizer always finds "
       "the accesses past the end, but not the ones into the next row."},
      {"grid-rounded-down", "Grid rounded down", "pixel", grid_rounded_down,
       "Nothing, at any time: the launch is legal, and the missed pixels keep whatever the buffer "
       "held. Only a grid of no blocks fails, at the launch."},
      {"swapped-xy", "x and y swapped", "pixel", swapped_xy,
       "Nothing, at any time: the guard keeps every access in bounds. Pixels are missed, and the "
       "lanes of a warp walk down a column, which wastes sectors."},
      {"too-many-threads", "2048 threads a block", "pixel", too_many_threads,
       "cudaErrorInvalidConfiguration or cudaErrorInvalidValue, by version, at the launch, but "
       "only to a program that calls cudaGetLastError(). No thread runs, and CUDA goes on "
       "working."},
  };
}

}  // namespace wg::emulated
