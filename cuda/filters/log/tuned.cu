#include "filters/build.hpp"
#include "filters/log/convolution.hpp"
#include "filters/log/tuned_layout.hpp"
#include "filters/log/tuned_math.hpp"

namespace wg::WG_BUILD {

#include "filters/log/tuned.cuh"

namespace {

template <class S>
Plan plan_strips(const Convolution& c, const std::string& suffix) {
  const Extent size = c.job.size;
  const int height = S::height(size, c.job.sm_count);
  return {launch<log_tuned<S>>("log_tuned<" + std::to_string(S::radius) + suffix + ">",
                               cover(size, {S::threads, 1}, {S::width, height}, S::shared_bytes),
                               c.in, fold(c.taps), c.out, size, height, c.look)};
}

template <int radius>
Plan plan_by_width(const Convolution& c) {
  using Aligned = Strip<radius, true>;
  return c.job.size.width % Aligned::columns == 0 ? plan_strips<Aligned>(c, "")
                                                  : plan_strips<Strip<radius, false>>(c, ", odd");
}

template <int... index>
Plan plan_by_radius(const Convolution& c, std::integer_sequence<int, index...> /*indices*/) {
  constexpr std::array plans{plan_by_width<index + 1>...};
  return plans.at(c.taps.radius - 1)(c);
}

}  // namespace

Plan plan_log_tuned(const Convolution& c) {
  return plan_by_radius(c, std::make_integer_sequence<int, max_kernel_size / 2>{});
}

}  // namespace wg::WG_BUILD
