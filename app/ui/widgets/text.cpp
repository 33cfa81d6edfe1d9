#include "ui/widgets/text.hpp"

#include <cmath>
#include <utility>

#include "ui/widgets/glossary.hpp"

namespace wg {
namespace {

void note_text(std::string_view words) {
  theme().shown_text.append(words).push_back('\n');
}

/// Notes the word under the mouse, where that is on `words` as drawn from `corner`.
void note_hovered_word(std::string_view words, Font font, ImVec2 corner, ImVec2 size) {
  if (font == Font::Source ||
      !ImGui::IsMouseHoveringRect(corner, {corner.x + size.x, corner.y + size.y}) ||
      !ImGui::IsWindowHovered()) {
    return;
  }
  const ImVec2 mouse = ImGui::GetMousePos();
  for (auto row = static_cast<int>((mouse.y - corner.y) / theme().fonts.size(font)); row > 0; --row)
    words.remove_prefix(words.find('\n') + 1);
  words = words.substr(0, words.find('\n'));
  for (std::size_t start = 0, end = 0; start < words.size(); start = end + 1) {
    end = std::min(words.find(' ', start), words.size());
    if (corner.x + text_size(words.substr(0, end), font).x < mouse.x) continue;
    theme().hover.word = words.substr(start, end - start);
    return;
  }
}

void put_text(const std::string& words, Font font, ImU32 colour) {
  const UsingFont using_font(font);
  ImGui::PushStyleColor(ImGuiCol_Text, colour != 0 ? colour : colours().text);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
  note_hovered_word(words, font, ImGui::GetItemRectMin(), ImGui::GetItemRectSize());
}

bool continues_letter(char byte) {
  return (byte & 0xc0) == 0x80;
}

/// Breaks at spaces, and within a word only where it fills a line. Dear ImGui's own wrapping also
/// breaks after a point or a comma, and so splits numbers.
std::string wrapped(std::string_view words, Font font, float width) {
  std::string lines;
  std::size_t space = std::string::npos;  // the last one on this line
  float used = 0;
  float used_at_space = 0;
  for (std::size_t at = 0, end = 0; at < words.size(); at = end) {
    for (end = at + 1; end < words.size() && continues_letter(words[end]);) ++end;
    const std::string_view letter = words.substr(at, end - at);
    const float advance =
        theme()
            .fonts.get(font)
            ->CalcTextSizeA(theme().fonts.size(font), FLT_MAX, 0, &words[at], words.data() + end)
            .x;
    if (letter == "\n") {
      used = 0;
      space = std::string::npos;
    } else if (letter == " ") {
      space = lines.size();
      used_at_space = used + advance;
    } else if (used > 0 && used + advance > width + 1) {
      space == std::string::npos ? lines.push_back('\n') : void(lines[space] = '\n');
      used =
          std::exchange(space, std::string::npos) == std::string::npos ? 0 : used - used_at_space;
    }
    lines += letter;
    used += advance;
  }
  return lines;
}

}  // namespace

UsingFont::UsingFont(Font font) {
  ImGui::PushFont(theme().fonts.get(font), theme().fonts.size(font));
}

void text(std::string_view words, Font font, ImU32 colour) {
  note_text(words);
  put_text(std::string(words), font, colour);
}

void paragraph(std::string_view words, Font font, ImU32 colour, float width) {
  note_text(words);
  put_text(wrapped(words, font, width > 0 ? width : ImGui::GetContentRegionAvail().x), font,
           colour);
}

void remark(std::string_view words) {
  paragraph(words, Font::Small, colours().dim);
}

void heading(std::string_view words) {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY()) {
    ImGui::Dummy({0, 0});
    ImGui::Separator();
  }
  paragraph(words, Font::Strong);
}

void fact(std::string_view name, std::string_view figure, std::string_view help) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  const ImVec2 figure_size = text_size(figure, Font::Mono);
  const bool one_line = text_size(name, Font::Body).x + figure_size.x + px(6) <= width;
  const float drop = one_line ? 0 : figure_size.y;
  draw_text(corner, name, Font::Body, colours().dim);
  draw_text({corner.x + width, corner.y + drop}, figure, Font::Mono, colours().text, {1, 0});
  ImGui::Dummy({width, figure_size.y + drop - px(2)});
  tooltip(help);
}

void tooltip(std::string_view words) {
  if (!words.empty() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled))
    theme().hover.help = words;
}

void draw_tooltip() {
  constexpr double delay_s = 0.45;
  constexpr std::size_t most_explained = 2;
  Theme& look = theme();
  const Theme::Hover hover = ImGui::IsAnyMouseDown() ? Theme::Hover{} : look.hover;
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  const bool waiting = ImGui::GetTime() - look.resting_since < delay_s;
  const Theme::Hover before = std::exchange(look.resting_on, hover);
  if ((hover.help.empty() ? before != hover : before.help != hover.help) ||
      (waiting && (moved.x != 0 || moved.y != 0))) {
    look.resting_since = ImGui::GetTime();
    return;
  }
  std::vector<std::string_view> explanations = explanations_in(hover.word + " " + hover.help);
  explanations.resize(std::min(explanations.size(), most_explained));
  if (waiting || (hover.help.empty() && explanations.empty()) || !ImGui::BeginTooltip()) return;
  if (!hover.help.empty()) paragraph(hover.help, Font::Body, 0, px(340));
  for (const std::string_view each : explanations)
    paragraph(each, Font::Body, hover.help.empty() ? 0 : colours().dim, px(340));
  ImGui::EndTooltip();
}

ImVec2 text_size(std::string_view words, Font font) {
  if (words.empty()) return {0, theme().fonts.size(font)};
  return theme().fonts.get(font)->CalcTextSizeA(theme().fonts.size(font), FLT_MAX, 0, words.data(),
                                                words.data() + words.size());
}

std::string fitted(std::string words, Font font, float width) {
  for (char& letter : words) letter = letter == '\n' ? ' ' : letter;
  if (text_size(words, font).x <= width) return words;
  words.resize(std::min<std::size_t>(words.size(), 600));  // no line is longer
  while (!words.empty() && text_size(words + "…", font).x > width) {
    while (words.size() > 1 && continues_letter(words.back())) words.pop_back();
    words.pop_back();
  }
  return words + "…";
}

void draw_text(ImVec2 at, std::string_view words, Font font, ImU32 colour, ImVec2 anchor) {
  if (words.empty()) return;
  note_text(words);
  const ImVec2 size = text_size(words, font);
  const ImVec2 corner{std::round(at.x - size.x * anchor.x), std::round(at.y - size.y * anchor.y)};
  ImGui::GetWindowDrawList()->AddText(theme().fonts.get(font), theme().fonts.size(font), corner,
                                      colour, words.data(), words.data() + words.size());
  note_hovered_word(words, font, corner, size);
}

}  // namespace wg
