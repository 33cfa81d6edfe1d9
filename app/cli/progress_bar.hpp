#pragma once

#include <iostream>

#include "engine/host.hpp"
#include "platform/system.hpp"

namespace wg {

/// On standard error, where that is a terminal, once a command has taken a moment.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (filled_ >= 0) std::cerr << '\r' << std::string(width + 2, ' ') << '\r';
  }
  void show(double share) {
    const int filled = static_cast<int>(share * width);
    if (filled == filled_ || ms_since(start_) < patience_ms || !is_error_stream_a_terminal())
      return;
    filled_ = filled;
    std::cerr << "\r[" << std::string(filled, '#') << std::string(width - filled, '.') << ']';
  }
  /// For `RunControl::progress`.
  auto listener() {
    return [this](double share) { show(share); };
  }

 private:
  static constexpr int width = 40;
  static constexpr double patience_ms = 300;
  Clock::time_point start_ = Clock::now();
  int filled_ = -1;
};

}  // namespace wg
