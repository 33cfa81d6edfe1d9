// The editor's keyboard, mouse and scrolling. code_editor_view.cpp draws it.
#include "ui/editor/code_editor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/editor/editor_keys.hpp"
#include "ui/editor/letters.hpp"
#include "ui/editor/text_commands.hpp"

namespace wg {

bool CodeEditor::wants_keys() const {
  if (drawn_frame_ + 1 < ImGui::GetFrameCount()) return false;
  if (read_only_) return focused_ && (search_.is_open || !model_.selection().empty());
  // In a slow frame, a click and the letters typed after it arrive together.
  const Box& pane = layout_.pane;
  return focused_ ||
         (ImGui::IsMouseClicked(0) && ImGui::IsMouseHoveringRect(pane.min(), pane.max(), false));
}

void CodeEditor::set_focus(bool focused) {
  focused_ = focused;
  // Its panel may take a few frames to open.
  constexpr int opening_frames = 4;
  drawn_frame_ = ImGui::GetFrameCount() + (focused ? opening_frames : 0);
  line_prompt_.reset();
  search_.is_open = false;
}

bool CodeEditor::press_in_prompt(const Keystroke& stroke) {
  std::string& digits = *line_prompt_;
  if (stroke.letter >= "0" && stroke.letter <= "9" && digits.size() < 7) digits += stroke.letter;
  if (stroke.key == "Backspace" && !digits.empty()) digits.pop_back();
  if (stroke.key == "Enter" && !digits.empty()) go_to(std::stoi(digits));
  if (stroke.key == "Enter" || stroke.key == "Esc") line_prompt_.reset();
  return true;
}

bool CodeEditor::press(const Keystroke& stroke) {
  if (line_prompt_) return press_in_prompt(stroke);
  if (press_in_search(stroke)) return true;
  if (stroke.ctrl && stroke.key == "F") {
    start_search();
  } else if (stroke.key == "Esc") {
    set_focus(false);
  } else if (stroke.ctrl && stroke.key == "G") {
    line_prompt_ = "";
  } else {
    const auto [first, last] = visible_lines();
    const KeyContext context{[] {
                               const char* text = ImGui::GetClipboardText();
                               return std::string(text != nullptr ? text : "");
                             },
                             [](const std::string& text) { ImGui::SetClipboardText(text.c_str()); },
                             std::max(last - first - 2, 1), read_only_};
    if (!apply_key(model_, stroke, context)) return false;
    follows_cursor_ = true;
  }
  return true;
}

void CodeEditor::go_to(int line, int column, float share) {
  const int index = std::clamp(line, 1, model_.line_count()) - 1;
  const std::string_view text = model_.line(index);
  const std::size_t at =
      model_.line_start(index) +
      (column > 0 ? std::min<std::size_t>(column - 1, text.size()) : indent_of(text).size());
  model_.select({at, at});
  follows_cursor_ = true;
  share_above_cursor_ = share;
}

std::pair<int, int> CodeEditor::visible_lines() const {
  const auto index_at = [&](float y) {
    return std::min(static_cast<int>(y / std::max(layout_.cell.y, 1.0F)), model_.line_count() - 1);
  };
  return {index_at(layout_.scroll.y), index_at(layout_.scroll.y + layout_.pane.height())};
}

std::size_t CodeEditor::offset_under_mouse() const {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const double row = std::floor((mouse.y - layout_.y_of(0)) / layout_.cell.y);
  if (row >= model_.line_count()) return model_.text().size();
  const auto index = static_cast<int>(std::max(row, 0.0));
  return model_.line_start(index) +
         offset_at_column(model_.line(index), (mouse.x - layout_.x_of(0)) / layout_.cell.x);
}

// The item before is the pane's.
void CodeEditor::follow_mouse() {
  if (ImGui::IsMouseClicked(0))
    set_focus(ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem));
  if (ImGui::IsItemHovered() && ImGui::GetIO().MousePos.x >= layout_.code.left)
    ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) return;
  const bool starts = ImGui::IsItemActivated();
  if (!starts && !ImGui::IsMouseDragging(0, 2)) return;
  if (starts) clicks_ = ImGui::GetMouseClickedCount(0);
  const std::size_t at = offset_under_mouse();
  const Selection under = clicks_ <= 1   ? Selection{at, at}
                          : clicks_ == 2 ? word_at(model_, at)
                                         : whole_line(model_, model_.line_at(at));
  const std::size_t anchor = model_.selection().anchor;
  if (starts) clicked_ = ImGui::GetIO().KeyShift ? Selection{anchor, anchor} : under;
  model_.select(under.begin() < clicked_.begin() ? Selection{clicked_.end(), under.begin()}
                                                 : Selection{clicked_.begin(), under.end()});
  follows_cursor_ = !starts;
}

void CodeEditor::scroll_to_cursor() {
  const std::size_t cursor = model_.selection().cursor;
  const int index = model_.line_at(cursor);
  const ImVec2 cell = layout_.cell;
  const float x =
      cell.x * columns_of(model_.line(index).substr(0, cursor - model_.line_start(index)));
  const float y = cell.y * index;
  const float height = layout_.pane.height();
  ImVec2& scroll = layout_.scroll;
  if (const auto share = std::exchange(share_above_cursor_, {}))
    scroll = {0, y - cell.y * std::floor(*share * height / cell.y)};
  scroll.x = std::min(std::max(scroll.x, x + 3 * cell.x - layout_.code.width()), x - 3 * cell.x);
  scroll.y = std::min(std::max(scroll.y, y + cell.y - height), y);
  scroll = {std::max(std::floor(scroll.x), 0.0F), std::max(std::floor(scroll.y), 0.0F)};
  ImGui::SetScrollX(scroll.x);
  ImGui::SetScrollY(scroll.y);
}

void CodeEditor::draw(const std::string& id, float height, std::span<const LineMark> marks,
                      const EditorMargin& margin) {
  const ImVec2 cell{text_size("m", Font::Source).x,
                    theme().fonts.size(Font::Source) + std::round(px(1))};
  const auto digits = std::max<std::size_t>(std::to_string(model_.line_count()).size(), 2);
  const float gutter = std::round(margin.width + (digits + 1.5F) * cell.x);
  // Tabs make a line wider than its bytes, and only those in sight are worth measuring.
  auto columns = static_cast<int>(model_.longest_line_bytes());
  columns = std::max(columns, columns_of(model_.line(model_.line_at(model_.selection().cursor))));
  for (auto [index, last] = visible_lines(); index <= last; ++index)
    columns = std::max(columns, columns_of(model_.line(index)));
  ImGui::SetNextWindowContentSize(
      {gutter + (columns + 1) * cell.x, (model_.line_count() + 1) * cell.y});
  // Each layout has a window of its own for the text, and the place in the text goes along.
  if (const ImGuiID pane = ImGui::GetID(id.c_str()); std::exchange(pane_id_, pane) != pane)
    ImGui::SetNextWindowScroll(layout_.scroll);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, read_only_ ? 0 : faded(colours().canvas, 0.6F));
  ImGui::BeginChild(id.c_str(), {0, std::max(height, 2 * cell.y)}, false,
                    ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoNav);
  ImGui::PopStyleColor();

  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  const float bar = ImGui::GetStyle().ScrollbarSize;
  const Box pane{corner.x, corner.y, corner.x + size.x - (ImGui::GetScrollMaxY() > 0 ? bar : 0),
                 corner.y + size.y - (ImGui::GetScrollMaxX() > 0 ? bar : 0)};
  const Box code{std::min(pane.left + gutter, pane.right), pane.top, pane.right, pane.bottom};
  layout_ = {pane, code, cell, {ImGui::GetScrollX(), ImGui::GetScrollY()}};
  if (drawn_frame_ + 1 < ImGui::GetFrameCount()) set_focus(false);
  drawn_frame_ = ImGui::GetFrameCount();
  ImGui::SetCursorScreenPos(pane.min());
  ImGui::InvisibleButton("##text", {std::max(pane.width(), 1.0F), std::max(pane.height(), 1.0F)});
  theme().controls[id] = {code.left, code.top, code.width(), code.height()};
  follow_mouse();
  if (std::exchange(follows_cursor_, false)) scroll_to_cursor();

  std::string help;
  for (auto [index, last] = visible_lines(); index <= last; ++index) {
    help += draw_gutter(index, marks, margin);
    draw_line(index, marks);
  }
  draw_prompt();
  tooltip(help);
  ImGui::EndChild();
}

}  // namespace wg
