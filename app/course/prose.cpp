#include "course/prose.hpp"

#include <boost/nowide/utf/convert.hpp>

namespace wg {

std::vector<ProseSpan> prose_spans(std::string_view text) {
  std::vector<ProseSpan> spans;
  std::size_t start = 0;
  for (std::size_t open = text.find('`'); open != std::string_view::npos;) {
    const std::size_t close = text.find_first_of("`\n", open + 1);
    if (close == std::string_view::npos) break;
    if (text[close] == '`' && close > open + 1) {
      if (open > start) spans.push_back({text.substr(start, open - start)});
      spans.push_back({text.substr(open + 1, close - open - 1), true});
      start = close + 1;
    }
    open = text.find('`', close + 1);
  }
  if (start < text.size()) spans.push_back({text.substr(start)});
  return spans;
}

std::string plain_text(std::string_view text) {
  // What is not UTF-8, as a file's name may be, becomes U+FFFD.
  std::u32string letters = boost::nowide::utf::convert_string<char32_t>(text.begin(), text.end());
  for (char32_t& letter : letters) {
    const bool is_control = letter < ' ' || (letter >= 0x7f && letter < 0xa0);
    const bool is_no_letter = letter == 0xfffe || letter == 0xffff;  // XML forbids these
    if ((is_control && letter != '\n' && letter != '\t') || is_no_letter) letter = '?';
  }
  return boost::nowide::utf::convert_string<char>(letters.data(), letters.data() + letters.size());
}

std::string markup_escaped(std::string_view text) {
  std::string markup;
  for (const char letter : plain_text(text)) {
    markup += letter == '&'    ? "&amp;"
              : letter == '<'  ? "&lt;"
              : letter == '>'  ? "&gt;"
              : letter == '"'  ? "&#34;"
              : letter == '\'' ? "&#39;"
                               : std::string(1, letter);
  }
  return markup;
}

}  // namespace wg
