#include "course/prose.hpp"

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

}  // namespace wg
