#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wg {

/// What persists from one run to the next.
struct Settings {
  static constexpr double least_text_scale = 0.8;
  static constexpr double most_text_scale = 2;

  bool light = false;
  bool welcomed = false;  ///< the first start's choice has been made
  double text_scale = 1;
  std::string card;                         ///< to estimate for: a name or a card file
  std::string folder;                       ///< of the last file dialog
  std::vector<std::string> recent_lessons;  ///< their paths, the latest first
  bool operator==(const Settings&) const = default;
};

/// The defaults stand in for whatever cannot be read, and `problem` then says what.
Settings load_settings(std::string& problem);

/// Writes what differs from `before`, so that it keeps another window's changes, and any keys that
/// it does not know. Throws `std::runtime_error`.
void save_settings(const Settings& settings, const Settings& before);

}  // namespace wg
