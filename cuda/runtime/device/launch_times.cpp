#include "runtime/device/launch_times.hpp"

#include <bit>

#include "observers/estimator.hpp"

namespace wg::runtime {
namespace {

constexpr std::size_t most_estimated_arguments = 48;
constexpr std::size_t most_estimated_shapes = 128;

bool have_one_shape(const Launch& one, const Launch& other) {
  return one.grid == other.grid && one.block == other.block &&
         one.shared_bytes == other.shared_bytes;
}

bool are_same_launch(const Launch& one, const Launch& other) {
  return have_one_shape(one, other) &&
         std::ranges::equal(one.arguments, other.arguments, {}, &Argument::value, &Argument::value);
}

double thread_count_of(const Launch& launch) {
  return static_cast<double>(launch.grid.count()) * static_cast<double>(launch.block.count());
}

}  // namespace

LaunchTime LaunchTimes::time_of(const Plan& plan, const DeviceMemory& memory, const Card& card,
                                const std::stop_token& stop) {
  const Launch& launch = plan.launches[0];
  const auto latest_like = [&](auto are_alike) {
    return std::find_if(known_.rbegin(), known_.rend(),
                        [&](const Known& known) { return are_alike(known.launch, launch); });
  };
  // The work of a kernel may change with its data, so even an equal launch is looked at again.
  if (!std::has_single_bit(++launch_count_) && !known_.empty()) {
    if (const auto same = latest_like(are_same_launch); same != known_.rend()) return same->time;
    const auto alike = latest_like(have_one_shape);
    if (alike != known_.rend() && known_.size() >= most_estimated_arguments) return alike->time;
    if (known_.size() >= most_estimated_shapes) {
      LaunchTime time = known_.back().time;
      const double fixed_ms = card.rates.launch_us / 1000;
      time.time_ms = fixed_ms + std::max(time.time_ms - fixed_ms, 0.0) * thread_count_of(launch) /
                                    thread_count_of(known_.back().launch);
      return time;
    }
  }
  const std::optional<Estimate> estimate = estimate_time(plan, memory, card, stop);
  if (!estimate) return {};
  return known_.emplace_back(Known{launch, {estimate->time_ms, estimate->bound, estimate->reason}})
      .time;
}

}  // namespace wg::runtime
