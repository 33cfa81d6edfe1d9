#pragma once

#include <chrono>
#include <string>

namespace wg {

/// Shows on standard error how far a program's launch has come, once it has taken a second.
class LaunchProgress {
 public:
  LaunchProgress() = default;
  LaunchProgress(const LaunchProgress&) = delete;
  ~LaunchProgress() { erase(); }

  /// As `RunRequest::on_progress`.
  void show(const std::string& kernel, double share);

 private:
  void erase();

  std::chrono::steady_clock::time_point start_;
  bool is_shown_ = false;
};

}  // namespace wg
