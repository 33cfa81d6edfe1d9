// Texts for the editor to start from, and edits that the program makes to them.
#pragma once

#include "planning/directives.hpp"

namespace wg {

/// A short kernel that runs as it is.
std::string new_kernel_text();

struct StandaloneText {
  std::string text;
  int first_own_line = 1;  ///< past the headers
};

/// A built-in file as a user's: its own headers are written out in place, and the `//@` lines that
/// only order the panel and the build are gone.
StandaloneText standalone_text(const std::string& built_in);

/// The text with `overrides` as `//@` lines, so that it means what it did with them. A line that it
/// has is changed in place, and keeps its comment. Throws `KernelError` for a wrong line.
std::string with_directives(const SourceFile& source, const Overrides& overrides);

}  // namespace wg
