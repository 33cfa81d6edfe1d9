// A file's bytes as text to edit, and back. Nothing is decoded, so any 8-bit encoding survives.
#pragma once

#include <string>
#include <string_view>

namespace wg {

/// With no UTF-8 byte-order mark, and with "\n" for each line end.
std::string editable_text(std::string_view bytes);

/// `text` with the byte-order mark and the line ends of `original`. Where that mixes them, a line
/// that it has keeps its own, and a new one gets the commonest.
std::string bytes_like(std::string_view original, std::string_view text);

}  // namespace wg
