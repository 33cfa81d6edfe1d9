#pragma once

#include "scene/scene.hpp"

namespace wg {

/// The command line that opens the window on this setup and view. A has no flags.
std::string command_text(const Scene& scene);

}  // namespace wg
