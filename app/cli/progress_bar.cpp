#include "cli/progress_bar.hpp"

#include <fmt/core.h>

#include <iostream>

#include "cli/common.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

constexpr const char* clear_line = "\r\x1b[K";
constexpr int bar_width = 20;
constexpr double first_forecast_seconds = 1;
constexpr double long_wait_seconds = 30;

}  // namespace

void ProgressBar::show(double share, std::string_view what) {
  progress_.note(share);
  const std::optional<Forecast> forecast = progress_.forecast();
  if (!forecast) return erase();
  if (forecast->seconds_spent < first_forecast_seconds) return;
  const std::string text =
      (what.empty() ? "" : fmt::format("{:.30}: ", printable(std::string(what)))) +
      forecast->text();
  if (!is_error_stream_a_terminal()) {
    if (forecast->seconds_left > long_wait_seconds && !std::exchange(has_warned_, true)) warn(text);
    return;
  }
  const std::string line = fmt::format(
      "[{:.<{}}] {}", std::string(static_cast<int>(share * bar_width), '#'), bar_width, text);
  if (line != std::exchange(shown_, line)) std::cerr << clear_line << line;
}

void ProgressBar::erase() {
  if (!std::exchange(shown_, {}).empty()) std::cerr << clear_line;
}

}  // namespace wg
