// JSON as text, for what a parser cannot do: change a file and leave the rest of it alone.
#pragma once

#include <string>

namespace wg {

/// With a space in place of each comma that comes just before a closing bracket.
std::string without_trailing_commas(std::string text);

/// In a lesson that parses: the position just after the last step's closing brace.
std::size_t end_of_last_step(std::string_view text);

}  // namespace wg
