// Everything that a key can do. The bars, the menus and the help sheet all come from this table.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

std::vector<Shortcut> make_shortcuts();

void press_key(Workbench& bench, const std::string& key);

}  // namespace wg
