#include "filters/build.hpp"
#include "filters/luma.hpp"

namespace wg::WG_BUILD {

#include "filters/grayscale/tuned.cuh"

Plan plan_gray_tuned(const Planning& job) {
  constexpr int threads = 256;
  return {launch<gray_tuned>("gray_tuned", cover_flat(job.size, threads, 4 * threads),
                             job.input<Texel>(Input::Rgba), job.out<Texel>(),
                             static_cast<int>(job.size.area()), luma_weights(job.params))};
}

}  // namespace wg::WG_BUILD
