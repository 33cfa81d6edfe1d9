#pragma once

#include "filters/host_device.hpp"
#include "planning/problem.hpp"

namespace wg {

#include "filters/circles/paint.cuh"

/// The kernels' numbers. The disc is a ring that starts at 0, never repeats and takes no work.
struct Rings {
  Divisor period;
  int start;
  unsigned band;
  int rounds;

  bool covers(int x, int y) const {
    return static_cast<unsigned>(radius_at(x, y) % period - start) < band;
  }
};

constexpr int disc_radius = 200;

inline Rings rings_of(const Params& params) {
  if (params.get<std::string>("shape") == "disc") return {1 << 30, 0, disc_radius, 0};
  const int period = params.get<int>("period");
  const int thickness = params.get<int>("thickness");
  return {period, period - thickness, static_cast<unsigned>(thickness), params.get<int>("work")};
}

void circles_on_cpu(const Problem& problem, const CpuRun& run);

}  // namespace wg
