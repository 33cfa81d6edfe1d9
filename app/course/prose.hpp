#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wg {

/// A stretch of a lesson's text.
struct ProseSpan {
  std::string_view text;
  bool is_code = false;
  bool operator==(const ProseSpan&) const = default;
};

/// Code stands between two backticks on one line. Any other backtick is text.
std::vector<ProseSpan> prose_spans(std::string_view text);

/// As HTML and XML must have it, to show it as it is.
std::string markup_escaped(std::string_view text);

/// As UTF-8, with a question mark for each control character but for tabs and line ends.
std::string plain_text(std::string_view text);

}  // namespace wg
