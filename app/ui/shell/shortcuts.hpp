// Everything that a key can do. The bars, the menus and the help sheet all come from this table.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

std::vector<Shortcut> make_shortcuts();

/// The panel in front, which may be still opening, and then the others in sight.
std::vector<SidePanel*> panels_in_use(const Workbench& bench);

void press_key(Workbench& bench, const std::string& key);

}  // namespace wg
