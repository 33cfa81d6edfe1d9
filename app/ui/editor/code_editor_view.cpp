// How the editor looks.
#include <algorithm>
#include <cmath>

#include "ui/editor/code_editor.hpp"
#include "ui/editor/code_view.hpp"
#include "ui/editor/letters.hpp"
#include "ui/editor/text_commands.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

bool is_plain_ascii(char byte) {
  return byte >= ' ' && byte <= '~';
}

ImU32 mark_colour(const LineMark& mark) {
  return mark.is_fault ? colours().fault : colours().warning;
}

void draw_zigzag(const Box& under, ImU32 colour) {
  const float step = px(2);
  for (int i = 0; under.left + i * step < under.right; ++i) {
    const float x = under.left + i * step;
    line({x, under.bottom - (i % 2) * step - 1}, {x + step, under.bottom - (1 - i % 2) * step - 1},
         colour, px(1));
  }
}

}  // namespace

OpenSyntax CodeEditor::open_before(int index) {
  open_.resize(std::min<std::size_t>(open_.size() - 1, model_.take_first_change()) + 1);
  while (std::ssize(open_) <= index)
    open_.push_back(open_after(model_.line(static_cast<int>(open_.size()) - 1), open_.back()));
  return open_[index];
}

/// What is in sight of the text's bytes from `begin` to `end`, on that line.
Box CodeEditor::box_of(int index, std::size_t begin, std::size_t end) const {
  const auto x_of = [&](std::size_t at) {
    const std::size_t start = model_.line_start(index);
    const int column = columns_of(model_.line(index).substr(0, std::max(at, start) - start));
    const float x = layout_.x_of(column + (at > model_.line_end(index) ? 1 : 0));
    return std::round(std::clamp(x, layout_.code.left - px(4), layout_.code.right + px(4)));
  };
  return {x_of(begin), layout_.y_of(index), x_of(end), layout_.y_of(index + 1)};
}

/// Returns the tooltip, where the mouse is on this line.
std::string CodeEditor::draw_gutter(int index, std::span<const LineMark> marks,
                                    const EditorMargin& margin) {
  const Box row{layout_.pane.left, layout_.y_of(index), layout_.pane.right,
                layout_.y_of(index + 1)};
  const bool has_cursor = wants_keys() && model_.line_at(model_.selection().cursor) == index;
  if (has_cursor) fill(row, faded(colours().raised, 0.6F));
  const LineMark* gravest = nullptr;
  std::string help;
  for (const LineMark& mark : marks) {
    if (mark.line != index + 1 && mark.other_line != index + 1) continue;
    if (gravest == nullptr || mark.is_fault) gravest = &mark;
    help += (help.empty() ? "" : "\n\n") + mark.message;
  }
  ImU32 ink = has_cursor ? colours().text : faded(colours().dim, 0.7F);
  const float right = layout_.code.left;
  if (gravest != nullptr) {
    if (gravest->is_fault) fill(row, faded(mark_colour(*gravest), 0.16F));
    ink = gravest->is_fault ? ink_on(mark_colour(*gravest)) : mark_colour(*gravest);
    const Box badge{row.left + margin.width + px(3), row.top, right, row.bottom};
    if (gravest->is_fault) fill(badge, mark_colour(*gravest), px(3));
  }
  draw_text({right - layout_.cell.x / 2, row.top}, std::to_string(index + 1), Font::Source, ink,
            {1, 0});
  if (margin.draw) {
    const Box box{row.left, row.top, row.left + margin.width, row.bottom};
    const std::string margin_help = margin.draw(index + 1, box);
    if (box.hovered()) help = margin_help;
  }
  return row.hovered() ? help : "";
}

void CodeEditor::draw_line(int index, std::span<const LineMark> marks) {
  const std::size_t start = model_.line_start(index);
  const std::size_t end = model_.line_end(index);
  const Selection selection = model_.selection();
  ImGui::PushClipRect(layout_.code.min(), layout_.code.max(), true);
  if (search_.is_open) {
    const std::vector<std::size_t>& all = matches();
    for (auto at = std::ranges::lower_bound(all, start); at != all.end() && *at < end; ++at)
      outline(box_of(index, *at, *at + search_.wanted.size()), faded(colours().accent, 0.7F));
  }
  if (!selection.empty() && selection.begin() <= end && selection.end() > start) {
    fill(box_of(index, selection.begin(), selection.end()),
         faded(colours().accent, focused_ ? 0.35F : 0.18F));
  }

  // Letters that other fonts supply have other widths, so each of those is placed by itself.
  OpenSyntax open = open_before(index);
  const std::string_view text = model_.line(index);
  const double columns_in_sight = (layout_.scroll.x + layout_.code.width()) / layout_.cell.x;
  int column = 0;
  for (const auto& [span, kind] :
       syntax_spans(text.substr(0, offset_at_column(text, columns_in_sight + 20)), open)) {
    for (std::size_t at = 0, bytes = 0; at < span.size(); at += bytes) {
      const std::string_view rest = span.substr(at, 200);
      const std::size_t plain = std::ranges::find_if_not(rest, is_plain_ascii) - rest.begin();
      bytes = plain > 0 ? plain : letter_bytes(span, at);
      const std::string_view run = span.substr(at, bytes);
      const ImVec2 place{layout_.x_of(column), layout_.y_of(index)};
      column = plain > 0 ? column + static_cast<int>(plain) : column_after(run, column);
      if (run == "\t" || layout_.x_of(column) < layout_.code.left) continue;
      draw_text(place, plain > 0 || bytes > 1 ? run : "\ufffd", Font::Source, syntax_colour(kind));
    }
  }

  for (const LineMark& mark : marks) {
    if (mark.line != index + 1 || mark.column <= 0) continue;
    const std::size_t at = std::min(start + mark.column - 1, end);
    const bool in_word = at < end && is_word_byte(model_.text()[at]);
    draw_zigzag(box_of(index, at, in_word ? word_at(model_, at).end() : at + 1), mark_colour(mark));
  }
  if (focused_ && !read_only_ && selection.cursor >= start && selection.cursor <= end) {
    const Box caret = box_of(index, selection.cursor, selection.cursor);
    fill({caret.left - px(1), caret.top, caret.left + px(1), caret.bottom}, colours().accent);
  }
  ImGui::PopClipRect();
}

void CodeEditor::draw_prompt() {
  if (focused_ && !read_only_) outline(layout_.pane.inset(1), faded(colours().accent, 0.6F));
  if (!line_prompt_ && !search_.is_open) return;
  const std::string words = line_prompt_ ? "Go to line: " + *line_prompt_ + "_" : search_prompt();
  const Box& pane = layout_.pane;
  const float width = std::max(text_size(words, Font::Body).x + px(16), px(164));
  const Box box{pane.right - px(6) - width, pane.top + px(6), pane.right - px(6),
                pane.top + px(32)};
  fill(box, colours().hovered, px(4));
  draw_text({box.left + px(8), box.middle().y}, words, Font::Body, colours().text, {0, 0.5F});
}

}  // namespace wg
