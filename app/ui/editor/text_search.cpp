#include "ui/editor/text_search.hpp"

#include <algorithm>

namespace wg {

std::vector<std::size_t> find_all(std::string_view text, std::string_view wanted) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const bool minds_case = std::ranges::any_of(wanted, is_capital);
  std::string searched(text);
  for (char& letter : searched) {
    if (!minds_case && is_capital(letter)) letter += 'a' - 'A';
  }
  std::vector<std::size_t> matches;
  for (std::size_t at = wanted.empty() ? std::string::npos : searched.find(wanted);
       at != std::string::npos; at = searched.find(wanted, at + wanted.size())) {
    matches.push_back(at);
  }
  return matches;
}

std::optional<std::size_t> next_match(const std::vector<std::size_t>& matches, std::size_t offset,
                                      bool forwards) {
  if (matches.empty()) return {};
  const auto next = std::ranges::lower_bound(matches, offset);
  if (forwards) return next != matches.end() ? *next : matches.front();
  return next != matches.begin() ? next[-1] : matches.back();
}

}  // namespace wg
