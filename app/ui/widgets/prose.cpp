#include "ui/widgets/prose.hpp"

#include <algorithm>

#include "course/prose.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

struct ProsePiece {
  std::string_view text;
  bool is_code = false;
  float width = 0;
};

/// Pieces with no space between them, such as code and the comma after it, stay on one line.
struct ProseWord {
  std::vector<ProsePiece> pieces;
  float width = 0;
  bool ends_line = false;
};

/// Code is one word, unless it is wider than `room`.
std::vector<ProseWord> prose_words(std::string_view text, Font font, Font code_font, float room) {
  std::vector<ProseWord> words(1);
  for (auto [rest, is_code] : prose_spans(text)) {
    const bool is_whole = is_code && text_size(rest, code_font).x <= room;
    while (!rest.empty()) {
      const std::size_t end =
          std::min(is_whole ? rest.size() : rest.find_first_of(" \n"), rest.size());
      const float width = text_size(rest.substr(0, end), is_code ? code_font : font).x;
      words.back().pieces.push_back({rest.substr(0, end), is_code, width});
      words.back().width += width;
      if (end == rest.size()) break;
      words.back().ends_line = rest[end] == '\n';
      words.emplace_back();
      rest.remove_prefix(end + 1);
    }
  }
  return words;
}

}  // namespace

void prose(std::string_view words, Font font, ImU32 colour) {
  if (words.find('`') == std::string_view::npos) return paragraph(words, font, colour);
  const Font code_font = font == Font::Prose ? Font::Code : Font::Mono;
  const float room = ImGui::GetContentRegionAvail().x;
  const float height = theme().fonts.size(font);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const std::size_t reported = theme().shown_text.size();
  ImVec2 at = corner;
  for (const ProseWord& word : prose_words(words, font, code_font, room)) {
    if (at.x > corner.x && at.x + word.width > corner.x + room) at = {corner.x, at.y + height};
    for (const auto& [piece, is_code, width] : word.pieces) {
      if (is_code)
        fill({at.x - px(2), at.y + px(1), at.x + width + px(2), at.y + height}, colours().raised,
             px(3));
      draw_text(at, piece, is_code ? code_font : font, colour != 0 ? colour : colours().text);
      at.x += width;
    }
    at = word.ends_line ? ImVec2{corner.x, at.y + height}
                        : ImVec2{at.x + text_size(" ", font).x, at.y};
  }
  reserve(at.y + height - corner.y);
  theme().shown_text.erase(reported).append(words).push_back('\n');  // whole, not word by word
}

}  // namespace wg
