#pragma once

#include "cli/arguments.hpp"

namespace wg {

/// Throws `UsageError` if the output is one of the command's inputs, under any name.
void refuse_to_replace_an_input(const Arguments& arguments);

}  // namespace wg
