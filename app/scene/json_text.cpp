#include "scene/json_text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace wg {
namespace {

/// The position just after the string or comment that starts at `at`; `at` where none does.
std::size_t skip_text(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return std::min(text.find_first_of("\r\n", at), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  if (text[at] != '"') return at;
  for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return at + 1;
}

}  // namespace

std::string without_trailing_commas(std::string text) {
  std::size_t comma = std::string::npos;
  for (std::size_t at = 0; at < text.size(); at = std::max(skip_text(text, at), at + 1)) {
    const char letter = text[at];
    if (std::string_view(" \t\r\n/").find(letter) != std::string_view::npos) continue;
    if ((letter == '}' || letter == ']') && comma != std::string::npos) text[comma] = ' ';
    comma = letter == ',' ? at : std::string::npos;
  }
  return text;
}

std::size_t end_of_last_step(std::string_view text) {
  std::size_t end = 0;
  int depth = 0;
  bool in_steps = false;
  for (std::size_t at = 0; at < text.size();) {
    if (const std::size_t next = skip_text(text, at); next != at) {
      if (depth == 1 && text[at] == '"') {
        in_steps = nlohmann::json::parse(text.substr(at, next - at)) == "steps";
      }
      at = next;
      continue;
    }
    const char letter = text[at++];
    depth += letter == '{' || letter == '[' ? 1 : letter == '}' || letter == ']' ? -1 : 0;
    if (in_steps && letter == '}' && depth == 2) end = at;
  }
  return end;
}

}  // namespace wg
