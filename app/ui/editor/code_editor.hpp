// A pane of CUDA text to read or to edit. Lines count from 1 here, as a compiler's do.
#pragma once

#include <functional>
#include <span>

#include "display/keystroke.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/editor/text_model.hpp"
#include "ui/widgets/widgets.hpp"

namespace wg {

/// An error, a fault or a piece of advice, at its line.
struct LineMark {
  int line = 0;
  int column = 0;  ///< in bytes, from 1; 0 for the whole line
  bool is_fault = true;
  std::string message;
  int other_line = 0;  ///< of a race's other access, say
};

struct EditorMargin {
  float width = 0;
  /// Draws in a visible line's part of the margin, and returns that part's tooltip.
  std::function<std::string(int line, const Box& box)> draw;
};

class CodeEditor {
 public:
  explicit CodeEditor(std::string text = {}, bool read_only = false)
      : model_(std::move(text)), read_only_(read_only) {}

  TextModel& model() { return model_; }
  const TextModel& model() const { return model_; }

  /// Whether this frame's keys are for it. A read-only one wants them only for a selection.
  bool wants_keys() const;
  void set_focus(bool focused);
  /// False for a key that means nothing to it.
  bool press(const Keystroke& stroke);
  /// Opens the prompt that Ctrl+F does, and takes the keyboard.
  void start_search();
  /// Puts the cursor there, and scrolls so that `share` of the pane is above it.
  void go_to(int line, int column = 0, float share = 0.4F);

  /// Takes the full width from the layout.
  void draw(const std::string& id, float height, std::span<const LineMark> marks = {},
            const EditorMargin& margin = {});

 private:
  /// Where things are in this frame.
  struct Layout {
    Box pane;
    Box code;  ///< the part of it that scrolls sideways
    ImVec2 cell;
    ImVec2 scroll;

    float x_of(int column) const { return code.left + (column + 0.5F) * cell.x - scroll.x; }
    float y_of(int index) const { return pane.top + index * cell.y - scroll.y; }
  };

  struct Search {
    std::string wanted;
    bool is_open = false;
    bool is_untouched = false;  ///< the first letter typed replaces `wanted`
    std::vector<std::size_t> matches;
    std::int64_t revision = -1;  ///< of the text in which they were found
  };

  bool press_in_prompt(const Keystroke& stroke);
  /// False for a key that is for the text.
  bool press_in_search(const Keystroke& stroke);
  const std::vector<std::size_t>& matches();
  void select_match(std::size_t from, bool forwards);
  std::string search_prompt();
  std::size_t offset_under_mouse() const;
  void follow_mouse();
  void scroll_to_cursor();
  std::pair<int, int> visible_lines() const;
  OpenSyntax open_before(int index);
  Box box_of(int index, std::size_t begin, std::size_t end) const;
  std::string draw_gutter(int index, std::span<const LineMark> marks, const EditorMargin& margin);
  void draw_line(int index, std::span<const LineMark> marks);
  void draw_prompt();

  TextModel model_;
  bool read_only_;
  bool focused_ = false;
  int drawn_frame_ = -1;  ///< out of sight, it loses the keyboard
  Layout layout_{};
  ImGuiID pane_id_ = 0;
  bool follows_cursor_ = false;
  std::optional<float> share_above_cursor_;
  int clicks_ = 0;     ///< that began this drag: it goes by letters, words or lines
  Selection clicked_;  ///< what they selected
  std::optional<std::string> line_prompt_;
  Search search_;
  std::vector<OpenSyntax> open_{OpenSyntax::Nothing};  ///< before each line, as far as is known
};

}  // namespace wg
