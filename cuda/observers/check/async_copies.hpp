#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "observers/check/vector_clock.hpp"

namespace wg::check {

/// When one thread's asynchronous copies were started, put in groups, and waited for.
class AsyncCopies {
 public:
  void start(Time now) { latest_start_ = now; }
  /// `now` is later than every start so far, here and in `wait`.
  void commit(Time now) { open_groups_.push_back(now); }
  /// For all groups but the latest `left`.
  void wait(std::size_t left, Time now) {
    if (open_groups_.size() <= left) return;
    const auto kept = open_groups_.end() - static_cast<std::ptrdiff_t>(left);
    waits_.push_back({kept[-1], now});
    open_groups_.erase(open_groups_.begin(), kept);
  }

  /// When the copy that started then was waited for; none if it has not been.
  std::optional<Time> end_of(Time start) const {
    const auto wait = std::ranges::upper_bound(waits_, start, {}, &Wait::started_before);
    return wait == waits_.end() ? std::nullopt : std::optional(wait->time);
  }
  bool has_pending() const { return latest_start_ != 0 && !end_of(latest_start_); }

 private:
  struct Wait {
    Time started_before = 0;
    Time time = 0;
  };

  Time latest_start_ = 0;
  std::vector<Time> open_groups_;  ///< when each was committed
  std::vector<Wait> waits_;
};

}  // namespace wg::check
