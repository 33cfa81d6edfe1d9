#include "filters/build.hpp"
#include "filters/luma.hpp"

namespace wg::WG_BUILD {

#include "filters/grayscale/grid_stride.cuh"
#include "filters/grayscale/packed_rgb.cuh"
#include "filters/grayscale/pixel.cuh"

Plan plan_gray_tuned(const Planning& job);

namespace {

Plan plan_packed_rgb(const Planning& job) {
  return {launch<gray_packed_rgb>("gray_packed_rgb", cover(job.size, job.block),
                                  job.input<unsigned char>(Input::Rgb), job.out<uchar4>(), job.size,
                                  luma_weights(job.params))};
}

Plan plan_pixel(const Planning& job) {
  return {launch<gray_pixel>("gray_pixel", cover(job.size, job.block),
                             job.input<uchar4>(Input::Rgba), job.out<uchar4>(), job.size,
                             luma_weights(job.params))};
}

Plan plan_grid_stride(const Planning& job) {
  constexpr int most_blocks_a_side = 64;
  Shape shape = cover(job.size, job.block);
  shape.grid = {std::min(shape.grid.width, most_blocks_a_side),
                std::min(shape.grid.height, most_blocks_a_side)};
  shape.block_at = [block = job.block, grid = shape.grid](Point p) {
    return Point{p.x / block.width % grid.width, p.y / block.height % grid.height};
  };
  return {launch<gray_grid_stride>("gray_grid_stride", shape, job.input<uchar4>(Input::Rgba),
                                   job.out<uchar4>(), job.size, luma_weights(job.params))};
}

}  // namespace

std::vector<Variant> grayscale_variants() {
  return {
      {"packed-rgb", "Three bytes a pixel, one byte a load", Input::Rgb, plan_packed_rgb},
      {"pixel", "One uchar4 a thread", Input::Rgba, plan_pixel},
      {"grid-stride", "At most 64x64 blocks step across the image", Input::Rgba, plan_grid_stride},
      {"tuned", "16-byte loads and stores", Input::Rgba, plan_gray_tuned, "picks its own block"},
  };
}

}  // namespace wg::WG_BUILD
