#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// Opens the files that the clipboard names, or its kernel text; or else says why not.
void open_clipboard(Workbench& bench);

}  // namespace wg
