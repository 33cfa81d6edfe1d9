#include "filters/build.hpp"
#include "filters/log/convolution.hpp"

namespace wg::WG_BUILD {

#include "filters/log/tuned.cuh"

Plan plan_log_tuned(const Convolution& c) {
  Taps taps{};
  std::ranges::copy(c.taps.g, taps.g);
  std::ranges::copy(c.taps.d, taps.d);
  return {launch<log_tuned>("log_tuned", cover(c.job.size, {256, 1}, sizeof(float2) * (255 + c.k)),
                            c.in, taps, c.out, c.job.size, c.k, c.look)};
}

}  // namespace wg::WG_BUILD
