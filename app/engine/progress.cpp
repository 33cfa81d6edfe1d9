#include "engine/progress.hpp"

#include <fmt/core.h>

#include <cmath>

namespace wg {

std::string Forecast::text() const {
  constexpr double minute = 60, hour = 60 * minute, day = 24 * hour;
  const std::string left =
      seconds_left < 2 * minute ? fmt::format("{:.0f} s", std::ceil(seconds_left))
      : seconds_left < 2 * hour ? fmt::format("{:.0f} minutes", seconds_left / minute)
      : seconds_left < 2 * day  ? fmt::format("{:.0f} hours", seconds_left / hour)
                                : fmt::format("{:.0f} days", seconds_left / day);
  return fmt::format("{:.0f}% done, about {} left", std::floor(100 * share), left);
}

void WorkProgress::note(double share) {
  const std::scoped_lock lock(mutex_);
  noted_ = Clock::now();
  if (share <= 0 || share < share_) {
    start_ = noted_;
    first_share_ = share;
  }
  share_ = share;
}

std::optional<Forecast> WorkProgress::forecast() const {
  const std::scoped_lock lock(mutex_);
  if (share_ <= first_share_ || share_ >= 1) return {};
  const double seconds = std::chrono::duration<double>(noted_ - start_).count();
  return Forecast{share_, seconds, seconds * (1 - share_) / (share_ - first_share_)};
}

}  // namespace wg
