#pragma once

#include <functional>
#include <string>
#include <vector>

namespace wg {

struct Workbench;

/// Something that a key can do.
struct Shortcut {
  std::string id;
  std::string group;
  std::vector<std::string> keys;  ///< the first is the one shown
  std::string label;
  std::string help;
  std::function<void(Workbench&)> run;
  std::function<bool(const Workbench&)> is_on;  ///< optional

  std::string tooltip() const { return keys[0].empty() ? help : help + "  (" + keys[0] + ")"; }
};

/// The shortcut as a button, on the line before where it fits.
void shortcut_button(Workbench& bench, const std::string& id);

}  // namespace wg
