#include "ui/editor/code_view.hpp"

#include <algorithm>

#include "ui/widgets/charts.hpp"

namespace wg {
ImU32 syntax_colour(Syntax kind) {
  const Colours& all = colours();
  const std::array by_kind{all.text,    all.keyword, all.builtin, all.number,
                           all.literal, all.dim,     all.number,  all.literal};
  return by_kind.at(static_cast<std::size_t>(kind));
}

void begin_code(const char* id, float least_height) {
  ImGui::BeginChild(id, {0, std::max(ImGui::GetContentRegionAvail().y, least_height)}, false,
                    ImGuiWindowFlags_HorizontalScrollbar);
}

Box code_line(std::string_view code, int number, float margin, ImU32 background) {
  constexpr std::size_t most_bytes = 1000;
  constexpr Font font = Font::Source;
  const float room = ImGui::GetContentRegionAvail().x;
  const float letter = text_size("m", font).x;
  const float height = theme().fonts.size(font);
  code = code.substr(0, most_bytes);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{0, 0});
  // The line claims only its own width, or the pane could never lose its scroll bar.
  Box row =
      reserve(code.empty() ? height / 2 : height, margin + 4 * letter + text_size(code, font).x);
  ImGui::PopStyleVar();
  row.right = std::max(row.right, row.left + room + ImGui::GetScrollX());
  if (code.empty() || !ImGui::IsItemVisible()) return row;
  if (background != 0) fill(row, background);
  ImVec2 at{row.left + margin + 4 * letter, row.top};
  draw_text({at.x - letter, at.y}, number > 0 ? std::to_string(number) : "", font,
            faded(colours().dim, 0.7F), {1, 0});
  OpenSyntax open = OpenSyntax::Nothing;
  for (const auto& [words, kind] : syntax_spans(code, open)) {
    draw_text(at, words, font, syntax_colour(kind));
    at.x += text_size(words, font).x;
  }
  return row;
}

std::vector<DiffLine> diff_lines(const std::vector<std::string>& a,
                                 const std::vector<std::string>& b) {
  // shared[i][j]: how many lines a[i...] and b[j...] can share.
  std::vector shared(a.size() + 1, std::vector<int>(b.size() + 1));
  for (std::size_t i = a.size(); i-- > 0;) {
    for (std::size_t j = b.size(); j-- > 0;) {
      shared[i][j] =
          a[i] == b[j] ? shared[i + 1][j + 1] + 1 : std::max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  std::vector<DiffLine> lines;
  for (int i = 0, j = 0; i < std::ssize(a) || j < std::ssize(b);) {
    const bool both_left = i < std::ssize(a) && j < std::ssize(b);
    if (both_left && a[i] == b[j]) {
      lines.push_back({Side::Both, ++j, a[i++]});
    } else if (both_left ? shared[i + 1][j] >= shared[i][j + 1] : i < std::ssize(a)) {
      lines.push_back({Side::A, i + 1, a[i]});
      ++i;
    } else {
      lines.push_back({Side::B, j + 1, b[j]});
      ++j;
    }
  }
  return lines;
}

}  // namespace wg
