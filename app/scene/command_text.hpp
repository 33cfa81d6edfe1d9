#pragma once

#include "scene/scene.hpp"

namespace wg {

/// `word` as a POSIX shell must be given it.
std::string shell_quoted(const std::string& word);

/// The command line that opens the window on this setup and view. A has no flags.
std::string command_text(const Scene& scene);

}  // namespace wg
