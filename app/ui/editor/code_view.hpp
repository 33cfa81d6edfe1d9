#pragma once

#include "ui/editor/syntax.hpp"
#include "ui/widgets/widgets.hpp"

namespace wg {

ImU32 syntax_colour(Syntax kind);

/// Takes the rest of the pane for lines of code, up to `ImGui::EndChild`. Long ones scroll.
void begin_code(const char* id, float least_height = 0);
/// One highlighted line of a kernel, after `margin` and its number, if not 0. Returns its row.
Box code_line(std::string_view code, int number, float margin, ImU32 background = 0);

enum class Side { Both, A, B };

struct DiffLine {
  Side side;
  int number;  ///< from 1, in B where both have it
  std::string text;
};

/// All the lines of both, with as many as possible shared.
std::vector<DiffLine> diff_lines(const std::vector<std::string>& a,
                                 const std::vector<std::string>& b);

}  // namespace wg
