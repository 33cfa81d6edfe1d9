#pragma once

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

}  // namespace wg
