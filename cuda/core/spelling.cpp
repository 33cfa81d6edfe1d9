#include "core/spelling.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace wg {
namespace {

/// Letters added, dropped, changed or swapped with a neighbour.
std::size_t edits_between(const std::string& a, const std::string& b) {
  std::vector edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& least = edits[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      least = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                        edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        least = std::min(least, edits[i - 2][j - 2] + 1);
      }
    }
  }
  return edits.back().back();
}

}  // namespace

std::string bare_letters(std::string_view name) {
  std::string letters = lower_case(std::string(name));
  std::erase_if(letters,
                [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return letters;
}

std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names) {
  constexpr std::size_t longest = 40;
  const std::string letters = bare_letters(word.substr(0, longest));
  std::string_view nearest;
  std::size_t least = letters.size() / 3 + 1;
  for (const std::string_view name : names) {
    if (const std::size_t edits = edits_between(letters, bare_letters(name)); edits < least) {
      least = edits;
      nearest = name;
    }
  }
  return nearest;
}

}  // namespace wg
