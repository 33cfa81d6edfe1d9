// The bars along the top and the bottom.
#include "core/text.hpp"
#include "course/lessons.hpp"
#include "ui/shell/parts.hpp"
#include "ui/state/files.hpp"

namespace wg {
namespace {

using Ids = std::vector<std::string>;

void gap() {
  ImGui::SameLine();
  ImGui::Dummy({px(8), 0});
}

float width_of(const Workbench& bench, const Ids& ids) {
  float width = 0;
  for (const std::string& id : ids)
    width += button_width(bench.shortcut(id).label) + ImGui::GetStyle().ItemSpacing.x;
  return width;
}

void draw_buttons(Workbench& bench, const Ids& ids) {
  for (const std::string& id : ids) shortcut_button(bench, id);
}

void draw_at_right(Workbench& bench, const Ids& ids) {
  ImGui::SameLine();
  ImGui::Dummy(
      {std::max(ImGui::GetContentRegionAvail().x - width_of(bench, ids) - px(3), 0.0F), 0});
  draw_buttons(bench, ids);
}

void menu(const char* id, const char* label, const char* help, float width,
          const std::function<void()>& draw) {
  if (next_button(id, label, help)) ImGui::OpenPopup(id);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float left = std::max(std::min(ImGui::GetItemRectMin().x, window.x - px(width)), 0.0F);
  const bool rises = ImGui::GetItemRectMin().y > window.y / 2;
  const float edge = rises ? ImGui::GetItemRectMin().y - px(4) : ImGui::GetItemRectMax().y + px(4);
  ImGui::SetNextWindowPos({left, edge}, ImGuiCond_Always, {0, rises ? 1.0F : 0.0F});
  ImGui::SetNextWindowSizeConstraints({px(width), 0},
                                      {px(width), std::max(rises ? edge : window.y - edge, 1.0F)});
  if (!ImGui::BeginPopup(id)) return;
  draw();
  ImGui::EndPopup();
}

void list_shortcuts(Workbench& bench, const Ids& ids) {
  for (const std::string& id : ids) {
    const Shortcut& each = bench.shortcut(id);
    if (list_item(id, each.label, each.keys.front(), each.is_on && each.is_on(bench)))
      each.run(bench);
  }
}

void shortcut_menu(Workbench& bench, const char* id, const char* label, const char* help,
                   const Ids& ids) {
  menu(id, label, help, 260, [&] { list_shortcuts(bench, ids); });
}

/// Buttons where `has_room`, and else one menu.
void draw_foldable(Workbench& bench, bool has_room, const char* id, const char* label,
                   const Ids& ids) {
  has_room ? draw_buttons(bench, ids) : shortcut_menu(bench, id, label, "", ids);
  if (has_room) gap();
}

/// Where the picture stays in sight, with the reason a click away.
void draw_no_gpu(const Workbench& bench) {
  const std::string& why = bench.results().why_no_gpu;
  if (why.empty()) return;
  menu("no-gpu", bench.session.machine()->card() ? "On CPU" : "No GPU", why.c_str(), 380, [&] {
    paragraph(why);
    remark("Pictures, overlays and counters are computed on the CPU.");
  });
}

void lesson_menu(Workbench& bench) {
  menu("lessons", "Lessons", "Guided steps. Open or drop a lesson file for one of your own", 330,
       [&] {
         int number = 0;
         for (const Document& lesson : built_in_lessons()) {
           if (list_item("lesson:" + lesson.name, std::to_string(++number) + "  " + lesson.title,
                         std::to_string(lesson.steps.size()) + " steps",
                         bench.lecture && bench.lecture->lesson.name == lesson.name)) {
             open_lesson(bench, lesson);
           }
         }
       });
}

Ids panel_ids(const Workbench& bench) {
  Ids ids;
  for (const Shortcut& each : bench.shortcuts) {
    if (each.group == "Panels") ids.push_back(each.id);
  }
  return ids;
}

}  // namespace

void draw_toolbar(Workbench& bench) {
  const float width = ImGui::GetWindowWidth();
  ImGui::AlignTextToFramePadding();
  width >= px(840) ? text("warpglass", Font::Strong, colours().accent) : ImGui::Dummy({0, 0});
  if (width >= px(840)) gap();
  shortcut_button(bench, "open");
  shortcut_menu(bench, "save-menu", "Save", "Save the result or the scene",
                {"save", "save-scene", "add-step", "copy", "save-frame", "save-picture",
                 "save-panel", "handout", "scene-before"});
  lesson_menu(bench);
  shortcut_button(bench, "exercises");
  gap();
  draw_foldable(bench, width >= px(1000), "view-menu", "View", {"fit", "actual", "wipe"});
  draw_foldable(bench, width >= px(1180), "overlay-menu", "Overlays",
                {"grid", "array", "divergence", "memory", "sms"});
  shortcut_menu(bench, "look-menu", "Appearance", "Type size, theme and controls",
                {"larger", "smaller", "theme", "controls"});
  const Ids last{"timing", "pause", "present", "help"};
  width >= px(760) ? draw_at_right(bench, last)
                   : draw_foldable(bench, false, "more-menu", "More", last);
}

void draw_status_bar(Workbench& bench) {
  Ids panels = panel_ids(bench);
  panels.emplace_back("full");
  const bool lists_panels = ImGui::GetContentRegionAvail().x - width_of(bench, panels) >= px(330);
  const float buttons_width = (lists_panels ? width_of(bench, panels) : px(70)) +
                              (bench.results().why_no_gpu.empty() ? 0 : px(76));
  const Job* job = bench.results().job();
  const bool several = bench.playlist.size() > 1;
  std::string name = "Starting";
  std::string facts;
  if (job != nullptr) {
    name = job->picture->name();
    facts = (several ? "" : to_text(job->problem.size) + "  ") +
            percent(bench.viewport.zoom * bench.viewport.density, 0);
  }
  if (several)
    facts += "  " + std::to_string(bench.playlist_index + 1) + "/" +
             std::to_string(bench.playlist.size());
  const float room = ImGui::GetContentRegionAvail().x - buttons_width -
                     text_size(facts, Font::Mono).x - px(several ? 96 : 30);
  ImGui::AlignTextToFramePadding();
  text(fitted(name, Font::Body, std::max(room, px(60))));
  if (job != nullptr) tooltip(job->picture->request().image);
  ImGui::SameLine(0, px(10));
  text(facts, Font::Mono, colours().dim);
  if (several) draw_buttons(bench, {"previous-file", "next-file"});
  draw_no_gpu(bench);
  if (lists_panels) return draw_at_right(bench, panels);
  ImGui::SameLine();
  ImGui::Dummy({std::max(ImGui::GetContentRegionAvail().x - px(74), 0.0F), 0});
  shortcut_menu(bench, "panel-menu", "Panels", "Open a panel", panels);
}

}  // namespace wg
