#include "filters/build.hpp"
#include "filters/circles/paint.hpp"

namespace wg::WG_BUILD {

#include "filters/circles/raster.cuh"
#include "filters/circles/tiled.cuh"

namespace {

Plan plan_raster(const Planning& job) {
  const auto threads = static_cast<int>(job.block.area());
  return {launch<circles_raster>("circles_raster", cover_flat(job.size, threads, threads),
                                 job.out<Texel>(), Divisors(job.size), circles_of(job.params))};
}

Plan plan_tiled(const Planning& job) {
  const auto threads = static_cast<int>(job.block.area());
  const auto tile = job.params.get<Extent>("tile");
  const Extent tiles = cover(job.size, tile).grid;
  Shape shape =
      cover_flat({tiles.width * tile.width, tiles.height * tile.height}, threads, threads);
  shape.block_at = [=](Point p) {
    const int which_tile = p.y / tile.height * tiles.width + p.x / tile.width;
    const int in_tile = p.y % tile.height * tile.width + p.x % tile.width;
    return Point{(which_tile * tile.width * tile.height + in_tile) / threads, 0};
  };
  return {launch<circles_tiled>("circles_tiled", shape, job.out<Texel>(), Divisors(job.size),
                                circles_of(job.params), Divisors(tile), Divisor(tiles.width))};
}

}  // namespace

std::vector<Variant> circles_variants() {
  return {{"raster", "Row by row: a warp is a strip", Input::None, plan_raster},
          {"tiled", "Tile by tile: a warp is a patch", Input::None, plan_tiled}};
}

}  // namespace wg::WG_BUILD
