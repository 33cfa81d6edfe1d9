#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "engine/host.hpp"

namespace wg {

/// How far some work has come, and how long the rest will take at the same pace.
struct Forecast {
  double share = 0;
  double seconds_spent = 0;
  double seconds_left = 0;

  /// "42% done, about 3 minutes left".
  std::string text() const;
};

/// Follows the share of some work that is done. Safe on any thread.
class WorkProgress {
 public:
  /// A share of 0, or one below the last, starts a new piece of work.
  void note(double share);
  /// None before any of the work is done, and once all is.
  std::optional<Forecast> forecast() const;

 private:
  mutable std::mutex mutex_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point noted_ = start_;
  double first_share_ = 0;
  double share_ = 0;
};

}  // namespace wg
