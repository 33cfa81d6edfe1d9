#include "filters/build.hpp"
#include "filters/log/convolution.hpp"
#include "filters/log/tuned_layout.hpp"
#include "filters/log/tuned_math.hpp"

namespace wg::WG_BUILD {

#include "filters/log/tuned.cuh"

namespace {

template <int radius>
Plan plan_strips(const Convolution& c) {
  using S = Strip<radius>;
  const Extent size = c.job.size;
  const int height = S::height(size, c.job.sm_count);
  return {
      launch<log_tuned<radius>>("log_tuned<" + std::to_string(radius) + ">",
                                cover(size, {S::threads, 1}, {S::width, height}, S::shared_bytes),
                                c.in, fold(c.taps), c.out, size, height, c.look)};
}

template <int... index>
Plan plan_by_radius(const Convolution& c, std::integer_sequence<int, index...> /*indices*/) {
  constexpr std::array plans{plan_strips<index + 1>...};
  return plans.at(c.taps.radius - 1)(c);
}

}  // namespace

Plan plan_log_tuned(const Convolution& c) {
  return plan_by_radius(c, std::make_integer_sequence<int, max_kernel_size / 2>{});
}

}  // namespace wg::WG_BUILD
