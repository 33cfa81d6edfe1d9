// Text on screen. Nothing here reads its text as a format or as a label, so any name is safe.
#pragma once

#include "ui/widgets/theme.hpp"

namespace wg {

class UsingFont {
 public:
  explicit UsingFont(Font font);
  UsingFont(const UsingFont&) = delete;
  ~UsingFont() { ImGui::PopFont(); }
};

/// A colour of 0 is the usual one.
void text(std::string_view words, Font font = Font::Body, ImU32 colour = 0);
/// Wrapped at `width`, or else at the pane's edge.
void paragraph(std::string_view words, Font font = Font::Body, ImU32 colour = 0, float width = 0);
/// A small, dim paragraph.
void remark(std::string_view words);
void heading(std::string_view words);
/// A name on the left, its figure on the right.
void fact(std::string_view name, std::string_view figure, std::string_view help = {});
/// For the item before.
void tooltip(std::string_view words);
/// At the end of a frame: the tooltip that the mouse rests on, with the glossary's words explained.
void draw_tooltip();

ImVec2 text_size(std::string_view words, Font font);
/// Cut short with an ellipsis where it is wider than `width`.
std::string fitted(std::string words, Font font, float width);
/// Draws outside the layout. `anchor` runs from (0, 0), the top left at `at`, to (1, 1).
void draw_text(ImVec2 at, std::string_view words, Font font, ImU32 colour, ImVec2 anchor = {0, 0});

}  // namespace wg
