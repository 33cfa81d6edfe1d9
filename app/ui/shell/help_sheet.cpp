#include <algorithm>

#include "ui/shell/parts.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

void key_line(const std::string& key, const std::string& meaning) {
  const Box row = reserve(px(16));
  draw_text(row.min(), key, Font::Mono, colours().accent);
  draw_text({row.left + px(96), row.top}, fitted(meaning, Font::Body, row.width() - px(96)),
            Font::Body, colours().text);
}

void draw_group(const Workbench& bench, const std::string& group) {
  text(group, Font::Strong);
  for (const Shortcut& each : bench.shortcuts) {
    if (each.group != group || each.keys.front().empty()) continue;
    key_line(each.keys.front(), each.id.starts_with("filter:") ? each.label : each.help);
  }
  ImGui::Dummy({0, px(4)});
}

}  // namespace

void draw_help_sheet(Workbench& bench) {
  const int columns =
      std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / px(310)), 1, 3);
  if (ImGui::BeginTable("keys", columns, ImGuiTableFlags_SizingStretchSame)) {
    for (const auto& groups : {std::vector<const char*>{"Files", "Kernel"},
                               {"View", "Overlays", "Presenting"},
                               {"Panels", "Layouts", "Stepping"}}) {
      ImGui::TableNextColumn();
      for (const char* group : groups) draw_group(bench, group);
    }
    ImGui::EndTable();
  }
  paragraph(
      "The wheel zooms about the cursor, a drag pans, and a click pins a pixel for the "
      "inspector. Drop images, scenes or lessons on the window. Ctrl+click a slider to type.",
      Font::Body, colours().dim);
  if (button("close-help", "Close", "Esc", true, px(90))) bench.sheets.help_shown = false;
}

}  // namespace wg
