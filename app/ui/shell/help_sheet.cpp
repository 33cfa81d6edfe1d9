#include <algorithm>

#include "ui/shell/parts.hpp"

namespace wg {
namespace {

void draw_group(const Workbench& bench, const std::string& group) {
  text(group, Font::Strong);
  float key_width = px(44);
  for (const Shortcut& each : bench.shortcuts) {
    if (each.group == group) key_width = std::max(key_width, text_size(each.keys[0], Font::Mono).x);
  }
  const float left = ImGui::GetCursorPosX();
  for (const Shortcut& each : bench.shortcuts) {
    if (each.group != group || each.keys.front().empty()) continue;
    text(each.keys.front(), Font::Mono, colours().accent);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + key_width + px(8));
    paragraph(each.id.starts_with("filter:") ? each.label : each.help);
  }
  ImGui::Dummy({0, px(4)});
}

}  // namespace

void draw_help_sheet(Workbench& bench) {
  const int columns =
      std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / px(290)), 1, 4);
  if (ImGui::BeginTable("keys", columns, ImGuiTableFlags_SizingStretchSame)) {
    for (const auto& groups : {std::vector<const char*>{"Files", "Layouts"},
                               {"Kernel", "View"},
                               {"Overlays", "Stepping"},
                               {"Panels", "Presenting"}}) {
      ImGui::TableNextColumn();
      for (const char* group : groups) draw_group(bench, group);
    }
    ImGui::EndTable();
  }
  paragraph(
      "On the picture, the wheel zooms, a drag pans, and a click pins a pixel. Drop a file on the "
      "window to open it. Drag a panel by its tab, and resize it by its edge.",
      Font::Body, colours().dim);
  if (button("close-help", "Close", "Esc", true, px(90))) bench.sheets.help_shown = false;
}

}  // namespace wg
