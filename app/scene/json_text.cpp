#include "scene/json_text.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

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

/// Calls `visit(at, token)` for each string and each other character outside comments and white
/// space, until that returns false.
template <class Visit>
void for_each_token(std::string_view text, const Visit& visit) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t next = std::max(skip_text(text, at), at + 1);
    const char letter = text[at];
    const bool counts = letter != ' ' && letter != '/' && (letter < '\t' || letter > '\r');
    if (counts && !visit(at, text.substr(at, next - at))) return;
    at = next;
  }
}

int depth_change(std::string_view token) {
  return token == "{" || token == "[" ? 1 : token == "}" || token == "]" ? -1 : 0;
}

std::string unquoted_key(std::string_view token) {
  if (token.find('\\') != std::string_view::npos) return nlohmann::json::parse(token);
  return std::string(token.substr(1, token.size() - 2));
}

/// Where the item whose first token is at `at` begins. `after` is the end of the token before.
std::size_t begin_of_item(std::string_view text, std::size_t after, std::size_t at) {
  // A comment on the line of the token before belongs to that.
  while (after < at && text[after] != '\n') after = std::max(skip_text(text, after), after + 1);
  return std::min(text.find_first_not_of(" \t\r\n", after), at);
}

}  // namespace

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n", text.starts_with("\xef\xbb\xbf") ? 3 : 0) ==
         std::string_view::npos;
}

std::string without_trailing_commas(std::string text) {
  std::size_t comma = std::string::npos;
  for_each_token(text, [&](std::size_t at, std::string_view token) {
    if (depth_change(token) < 0 && comma != std::string::npos) text[comma] = ' ';
    comma = token == "," ? at : std::string::npos;
    return true;
  });
  return text;
}

int nesting_depth(std::string_view text) {
  int depth = 0;
  int deepest = 0;
  for_each_token(text, [&](std::size_t /*at*/, std::string_view token) {
    deepest = std::max(deepest, depth += depth_change(token));
    return true;
  });
  return deepest;
}

std::optional<RepeatedKey> find_repeated_key(std::string_view text) {
  std::vector<std::map<std::string, std::size_t>> open_objects;
  std::string_view before;
  std::optional<RepeatedKey> found;
  for_each_token(text, [&](std::size_t /*at*/, std::string_view token) {
    if (token == "{") open_objects.emplace_back();
    if (token == "}") open_objects.pop_back();
    if (token == ":") {
      const std::string key = unquoted_key(before);
      const std::size_t place = before.data() - text.data();
      const auto [first, is_new] = open_objects.back().emplace(key, place);
      const bool is_comment = key.empty() || key == "comment" || key.find_first_of("/_#") == 0;
      if (!is_new && !is_comment) found = {key, first->second, place};
    }
    before = token;
    return !found;
  });
  return found;
}

std::size_t start_of_members(std::string_view text) {
  std::size_t start = 0;
  for_each_token(text, [&](std::size_t at, std::string_view token) {
    start = at + 1;
    return token != "{";
  });
  return start;
}

std::size_t end_of_last_step(std::string_view text) {
  std::size_t end = 0;
  int depth = 0;
  bool in_steps = false;
  for_each_token(text, [&](std::size_t at, std::string_view token) {
    if (depth == 1 && token.starts_with('"')) in_steps = unquoted_key(token) == "steps";
    depth += depth_change(token);
    if (in_steps && depth == 2 && (token == "}" || token == "[")) end = at + 1;
    return true;
  });
  return end;
}

std::vector<JsonItem> items_at(std::string_view text, std::size_t open) {
  std::vector<JsonItem> items;
  int depth = 0;
  std::size_t after = open;
  bool is_in_item = false;
  bool is_at_value = false;
  for_each_token(text.substr(open), [&](std::size_t offset, std::string_view token) {
    const std::size_t at = open + offset;
    const bool is_outer = depth == 1;
    depth += depth_change(token);
    if (depth == 0) return false;
    if (is_outer && token == ",") {
      items.back().comma = at;
      is_in_item = false;
    } else if (is_outer && !is_in_item) {
      is_in_item = true;
      items.push_back(
          {text[open] == '{' ? unquoted_key(token) : "", begin_of_item(text, after, at), at});
    }
    if (std::exchange(is_at_value, is_outer && token == ":")) items.back().value = at;
    after = at + token.size();
    if (is_in_item) items.back().end = after;
    return true;
  });
  return items;
}

void remove_item(std::string& text, const std::vector<JsonItem>& items, std::size_t index) {
  const JsonItem& item = items.at(index);
  if (item.comma != 0) text.erase(item.comma, 1);
  const std::size_t before = text.find_last_not_of(" \t", item.begin - 1);
  // Its line goes too, unless that would draw what follows it into a comment.
  const bool has_own_line =
      text[before] == '\n' && (text[item.end] == '\n' || text[item.end] == '\r');
  const std::size_t begin = has_own_line ? before - (text[before - 1] == '\r' ? 1 : 0) : item.begin;
  text.erase(begin, item.end - begin);
  if (item.comma == 0 && index > 0) text.erase(items[index - 1].comma, 1);
}

}  // namespace wg
