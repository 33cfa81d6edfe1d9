// Where each piece of C++ text ends. The compiler's tokens and the editor's colours are both made
// of these pieces.
#pragma once

#include <cstdint>
#include <string_view>

namespace wg {

struct Lexeme {
  enum class Kind : std::uint8_t {
    Space,
    LineComment,
    BlockComment,
    Name,
    Number,
    Quoted,  ///< a string or a character
    RawString,
    Symbol
  };

  Kind kind = Kind::Symbol;
  std::string_view text;
  /// False where its end is missing. A string then takes the rest of its line, and a comment or a
  /// raw string the rest of the text.
  bool is_closed = true;
};

/// The piece that `text` starts with. `text` must not be empty.
Lexeme first_lexeme(std::string_view text);

}  // namespace wg
