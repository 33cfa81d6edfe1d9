#include "compile/text/lexeme.hpp"

#include <algorithm>
#include <string>

namespace wg {

namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || letter == '$' || static_cast<unsigned char>(letter) >= 0x80;
}

/// The text is read as if a line end followed it.
char letter_at(std::string_view text, std::size_t at) {
  return at < text.size() ? text[at] : '\n';
}

Lexeme closed_by(Lexeme::Kind kind, std::string_view text, std::size_t from,
                 std::string_view closer) {
  const std::size_t end = text.find(closer, from);
  if (end == std::string_view::npos) return {kind, text, false};
  return {kind, text.substr(0, end + closer.size())};
}

/// As the preprocessor reads one: "1'000", "1.5e-3f".
Lexeme number_at_start(std::string_view text) {
  for (std::size_t at = 1;; ++at) {
    const char letter = letter_at(text, at);
    const char before = static_cast<char>(text[at - 1] | 0x20);
    const bool is_sign = (letter == '+' || letter == '-') && (before == 'e' || before == 'p');
    const bool is_separator = letter == '\'' && is_name_letter(letter_at(text, at + 1));
    if (!is_name_letter(letter) && letter != '.' && !is_sign && !is_separator)
      return {Lexeme::Kind::Number, text.substr(0, at)};
  }
}

/// A name, or a raw string, which starts like one.
Lexeme name_at_start(std::string_view text) {
  std::size_t at = 0;
  while (is_name_letter(letter_at(text, at))) ++at;
  const Lexeme name{Lexeme::Kind::Name, text.substr(0, at)};
  const std::initializer_list<std::string_view> prefixes{"R", "LR", "uR", "UR", "u8R"};
  if (letter_at(text, at) != '"' || std::ranges::count(prefixes, name.text) == 0) return name;
  const std::string_view delimiter = text.substr(at + 1, 17);
  const std::size_t length = delimiter.find_first_of("() \\\n");
  if (length == std::string_view::npos || delimiter[length] != '(') return name;
  return closed_by(Lexeme::Kind::RawString, text, at + length + 2,
                   ")" + std::string(delimiter.substr(0, length)) + '"');
}

Lexeme quoted_at_start(std::string_view text) {
  std::size_t at = 1;
  while (letter_at(text, at) != '\n') {
    const char letter = text[at++];
    if (letter == text.front()) return {Lexeme::Kind::Quoted, text.substr(0, at)};
    if (letter == '\\' && letter_at(text, at) != '\n') ++at;
  }
  return {Lexeme::Kind::Quoted, text.substr(0, at), false};
}

}  // namespace

Lexeme first_lexeme(std::string_view text) {
  const char first = text.front();
  if (first == ' ' || first == '\t' || first == '\n')
    return {Lexeme::Kind::Space, text.substr(0, 1)};
  if (text.starts_with("//")) return {Lexeme::Kind::LineComment, text.substr(0, text.find('\n'))};
  if (text.starts_with("/*")) return closed_by(Lexeme::Kind::BlockComment, text, 2, "*/");
  if (is_digit(first) || (first == '.' && is_digit(letter_at(text, 1))))
    return number_at_start(text);
  if (is_name_letter(first)) return name_at_start(text);
  if (first == '"' || first == '\'') return quoted_at_start(text);
  for (const std::string_view symbol :
       {"...", "::", "##", "%:", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&",
        "||",  "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
    if (first == symbol[0] && text.starts_with(symbol))
      return {Lexeme::Kind::Symbol, text.substr(0, symbol.size())};
  }
  return {Lexeme::Kind::Symbol, text.substr(0, 1)};
}

}  // namespace wg
