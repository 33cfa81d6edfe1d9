#include "cli/launch_progress.hpp"

#include <fmt/core.h>

#include <iostream>
#include <utility>

#include "cli/common.hpp"

namespace wg {
namespace {

constexpr const char* clear_line = "\r\x1b[K";

std::string time_left_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", std::max(seconds, 1.0));
  return seconds < 7200 ? fmt::format("{:.0f} minutes", seconds / 60)
                        : fmt::format("{:.0f} hours", seconds / 3600);
}

}  // namespace

void LaunchProgress::show(const std::string& kernel, double share) {
  const auto now = std::chrono::steady_clock::now();
  if (share <= 0) start_ = now;
  if (share <= 0 || share >= 1) return erase();
  const double seconds = std::chrono::duration<double>(now - start_).count();
  if (seconds < 1) return;
  is_shown_ = true;
  std::cerr << fmt::format("{}emulating {:.30}: {:.0f}% done, about {} left", clear_line,
                           printable(kernel), 100 * share,
                           time_left_text(seconds * (1 - share) / share));
}

void LaunchProgress::erase() {
  if (std::exchange(is_shown_, false)) std::cerr << clear_line;
}

}  // namespace wg
