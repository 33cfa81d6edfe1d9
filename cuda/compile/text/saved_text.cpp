#include "compile/text/saved_text.hpp"

#include <fmt/core.h>

#include <boost/nowide/utf/utf.hpp>

#include "compile/text/lexeme.hpp"

namespace wg {
namespace {

constexpr std::size_t max_odd_lines = 10;

struct OddCharacters {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view plain;  ///< what to type in its place; empty for nothing
};

constexpr OddCharacters odd_kinds[] = {{0x00ad, 0x00ad, "an invisible soft hyphen", ""},
                                       {0x00b4, 0x00b4, "an accent", "'"},
                                       {0x00b7, 0x00b7, "a middle dot", "*"},
                                       {0x00d7, 0x00d7, "a multiplication sign", "*"},
                                       {0x00f7, 0x00f7, "a division sign", "/"},
                                       {0x02c6, 0x02c6, "an accent", "^"},
                                       {0x02dc, 0x02dc, "an accent", "~"},
                                       {0x037e, 0x037e, "a Greek question mark", ";"},
                                       {0x2000, 0x200a, "a typographic space", " "},
                                       {0x200b, 0x200f, "an invisible zero-width character", ""},
                                       {0x2010, 0x2015, "a dash", "-"},
                                       {0x2018, 0x201b, "a curly quote", "'"},
                                       {0x201c, 0x201f, "a curly quote", "\""},
                                       {0x2026, 0x2026, "an ellipsis", "..."},
                                       {0x2028, 0x202e, "an invisible mark of layout", ""},
                                       {0x202f, 0x202f, "a typographic space", " "},
                                       {0x2032, 0x2032, "a prime", "'"},
                                       {0x2033, 0x2033, "a double prime", "\""},
                                       {0x2060, 0x2069, "an invisible zero-width character", ""},
                                       {0x2192, 0x2192, "an arrow", "->"},
                                       {0x2212, 0x2212, "a typographic minus", "-"},
                                       {0x2217, 0x2217, "a typographic asterisk", "*"},
                                       {0x2260, 0x2260, "a mathematical sign", "!="},
                                       {0x2264, 0x2264, "a mathematical sign", "<="},
                                       {0x2265, 0x2265, "a mathematical sign", ">="},
                                       {0x3000, 0x3000, "a full-width space", " "},
                                       {0xfeff, 0xfeff, "an invisible byte-order mark", ""}};

/// Empty for a character that may be part of a name.
std::string odd_character_message(char32_t code, std::string_view spelling) {
  if (code == 0xfffd) {
    return "This line has a character that is not in UTF-8, perhaps a curly quote or a dash. Type "
           "it again as a plain one.";
  }
  const char ascii = static_cast<char>(code - 0xff01 + '!');
  const OddCharacters full_width{0xff01, 0xff5e, "a full-width character", {&ascii, 1}};
  const auto has_it = [&](const OddCharacters& kind) {
    return kind.first <= code && code <= kind.last;
  };
  const auto* kind = has_it(full_width) ? &full_width : std::ranges::find_if(odd_kinds, has_it);
  if (kind == std::end(odd_kinds)) return {};
  const bool is_visible = !kind->plain.empty() && kind->plain != " ";
  return fmt::format("This line has {} ({}U+{:04X}), which the compiler cannot read. {}",
                     kind->name, is_visible ? fmt::format("`{}`, ", spelling) : "",
                     static_cast<unsigned>(code),
                     is_visible            ? fmt::format("Type `{}` in its place.", kind->plain)
                     : kind->plain.empty() ? "Delete it, or type the line again."
                                           : "Type an ordinary space in its place.");
}

/// Calls `visit` with each lexeme, the text after it, and its line and column.
template <class Visit>
void for_each_lexeme(std::string_view text, Visit visit) {
  for (int line = 1, column = 1; !text.empty();) {
    const Lexeme lexeme = first_lexeme(text);
    text.remove_prefix(lexeme.text.size());
    visit(lexeme, text, line, column);
    for (const char letter : lexeme.text) {
      line += letter == '\n' ? 1 : 0;
      column = letter == '\n' ? 1 : column + 1;
    }
  }
}

}  // namespace

void comment_out_cell_magic(std::string& text) {
  const std::size_t start =
      text.find_first_not_of(" \t\r\n", text.starts_with("\xef\xbb\xbf") ? 3 : 0);
  if (start != std::string::npos && text.compare(start, 2, "%%") == 0) text.replace(start, 2, "//");
}

std::vector<Diagnostic> swallowed_lines(const SourceFile& file) {
  std::vector<Diagnostic> warnings;
  for_each_lexeme(file.text, [&](const Lexeme& lexeme, std::string_view rest, int line,
                                 int column) {
    const std::string_view comment = lexeme.text;
    if (lexeme.kind != Lexeme::Kind::LineComment ||
        comment[comment.find_last_not_of(" \t")] != '\\')
      return;
    const std::size_t next =
        rest.empty() ? std::string_view::npos : rest.find_first_not_of(" \t", 1);
    if (next == std::string_view::npos || rest[next] == '\n' || rest.substr(next).starts_with("//"))
      return;
    if (warnings.size() == max_odd_lines) return;
    warnings.push_back(
        {Diagnostic::Severity::Warning, file.name, line, column,
         fmt::format("This comment's last byte is a backslash, so line {} is part of the comment "
                     "and is not compiled. Remove the backslash. If you see none, it is half of a "
                     "Chinese or Japanese character: save the file as UTF-8.",
                     line + 1)});
  });
  return warnings;
}

std::vector<Diagnostic> odd_characters(const SourceFile& file) {
  using enum Lexeme::Kind;
  std::vector<Diagnostic> errors;
  for_each_lexeme(file.text, [&](const Lexeme& lexeme, std::string_view, int line, int column) {
    if (lexeme.kind != Name && lexeme.kind != Number && lexeme.kind != Symbol) return;
    for (const char* at = lexeme.text.begin(); at != lexeme.text.end();) {
      if (errors.size() == max_odd_lines || (!errors.empty() && errors.back().line == line)) return;
      const char* start = at;
      const char32_t code = boost::nowide::utf::utf_traits<char>::decode(at, lexeme.text.end());
      std::string message = code < 0x80 ? "" : odd_character_message(code, {start, at});
      if (message.empty()) continue;
      errors.push_back({.file = file.name,
                        .line = line,
                        .column = column + static_cast<int>(start - lexeme.text.begin()),
                        .message = std::move(message)});
    }
  });
  return errors;
}

}  // namespace wg
