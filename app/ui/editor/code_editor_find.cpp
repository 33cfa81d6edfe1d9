// The editor's search: Ctrl+F opens a prompt, and each letter typed selects the next match.
#include <algorithm>

#include "ui/editor/code_editor.hpp"
#include "ui/editor/letters.hpp"
#include "ui/editor/text_search.hpp"

namespace wg {

void CodeEditor::start_search() {
  set_focus(true);
  const std::string_view selected = model_.selected();
  if (!selected.empty() && selected.find('\n') == std::string_view::npos) search_.wanted = selected;
  search_.is_open = search_.is_untouched = true;
  search_.revision = -1;
}

const std::vector<std::size_t>& CodeEditor::matches() {
  if (std::exchange(search_.revision, model_.revision()) != model_.revision())
    search_.matches = find_all(model_.text(), search_.wanted);
  return search_.matches;
}

void CodeEditor::select_match(std::size_t from, bool forwards) {
  const std::optional<std::size_t> match = next_match(matches(), from, forwards);
  if (!match) return;
  model_.select({*match, *match + search_.wanted.size()});
  follows_cursor_ = true;
  const int index = model_.line_at(*match);
  if (const auto [first, last] = visible_lines(); index < first + 2 || index > last - 2)
    share_above_cursor_ = 0.4F;
}

bool CodeEditor::press_in_search(const Keystroke& stroke) {
  const Selection selection = model_.selection();
  std::string& wanted = search_.wanted;
  if (stroke.key == "F3" || (search_.is_open && stroke.key == "Enter")) {
    select_match(stroke.shift ? selection.begin() : selection.end(), !stroke.shift);
    return true;
  }
  if (!search_.is_open) return false;
  const bool pastes = stroke.ctrl && stroke.key == "V";
  if (stroke.letter.empty() && stroke.key != "Backspace" && !pastes) {
    // A space comes as a key and then as a letter. Any other key goes back to the text.
    search_.is_open = stroke.key == "Space";
    return search_.is_open || stroke.key == "Esc";
  }
  if (std::exchange(search_.is_untouched, false)) wanted.clear();
  if (stroke.key == "Backspace" && !wanted.empty())
    wanted.resize(letter_start(wanted, wanted.size() - 1));
  const char* clipboard = pastes ? ImGui::GetClipboardText() : nullptr;
  const std::string_view typed = clipboard != nullptr ? clipboard : stroke.letter.c_str();
  wanted += typed.substr(0, typed.find_first_of("\r\n"));
  search_.revision = -1;
  select_match(selection.begin(), true);
  return true;
}

std::string CodeEditor::search_prompt() {
  const std::vector<std::size_t>& all = matches();
  const auto current = std::ranges::find(all, model_.selection().begin());
  const std::string count = search_.wanted.empty() ? ""
                            : all.empty()          ? "not found"
                            : current == all.end() ? std::to_string(all.size()) + " found"
                                                   : std::to_string(current - all.begin() + 1) +
                                                         " of " + std::to_string(all.size());
  return "Find: " + fitted(search_.wanted, Font::Body, px(240)) + "_   " + count;
}

}  // namespace wg
