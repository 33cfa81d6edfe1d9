// JSON as text, for what a parser cannot do: find a place in a file, or change the file and leave
// the rest of it alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace wg {

/// Nothing but white space, after any byte-order mark.
bool is_blank(std::string_view text);

/// With a space in place of each comma that comes just before a closing bracket.
std::string without_trailing_commas(std::string text);

int nesting_depth(std::string_view text);

/// With its quotes.
std::string json_string(const std::string& text);

// The rest take text that parses.

struct RepeatedKey {
  std::string key;
  std::size_t first;  ///< positions in the text
  std::size_t second;
};
/// Keys that stand in for comments may repeat: "comment", and those such as "//" and "_note".
std::optional<RepeatedKey> find_repeated_key(std::string_view text);

/// The position just after the outermost opening brace.
std::size_t start_of_members(std::string_view text);

/// The position just after the last step's closing brace, or else the list's opening bracket.
std::size_t end_of_last_step(std::string_view text);

/// An element of a list, or a member of an object, by its positions in the text.
struct JsonItem {
  std::string key;
  std::size_t begin = 0;  ///< with the lines of comment above it
  std::size_t value = 0;
  std::size_t end = 0;
  std::size_t comma = 0;  ///< that follows it; 0 for none
};

/// Those of the list or the object whose opening bracket is at `open`.
std::vector<JsonItem> items_at(std::string_view text, std::size_t open);
/// `items` are all those of its list or object.
void remove_item(std::string& text, const std::vector<JsonItem>& items, std::size_t index);

}  // namespace wg
