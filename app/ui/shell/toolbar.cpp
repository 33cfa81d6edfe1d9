// The bar along the top: the menus, the layouts, and the name of the picture.
#include "core/text.hpp"
#include "course/lessons.hpp"
#include "ui/shell/parts.hpp"
#include "ui/state/files.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

/// Of shortcuts. An empty one stands for a line between two groups.
using Ids = std::vector<std::string>;

Ids layout_ids(const Workbench& bench) {
  Ids ids{"layout:explore", "layout:debug", "layout:tune"};
  if (bench.scene.setup.has_program()) ids.insert(ids.begin(), "layout:program");
  return ids;
}

void menu(const char* id, const char* label, float width, const std::function<void()>& draw,
          std::string_view help = {}) {
  if (flat_button(id, label, help, ImGui::IsPopupOpen(id))) ImGui::OpenPopup(id);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float left = std::max(std::min(ImGui::GetItemRectMin().x, window.x - px(width)), 0.0F);
  const float top = ImGui::GetItemRectMax().y + px(4);
  ImGui::SetNextWindowPos({left, top});
  ImGui::SetNextWindowSizeConstraints({px(width), 0}, {px(width), std::max(window.y - top, 1.0F)});
  if (ImGui::BeginPopup(id)) {
    draw();
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, px(2));
}

void list_shortcuts(Workbench& bench, const Ids& ids) {
  for (const std::string& id : ids) {
    if (id.empty()) {
      ImGui::Separator();
      continue;
    }
    const Shortcut& each = bench.shortcut(id);
    const bool is_chosen =
        list_item(id, each.label, each.keys.front(), each.is_on && each.is_on(bench));
    tooltip(each.help != each.label ? each.help : "");
    if (is_chosen) each.run(bench);
  }
}

void shortcut_menu(Workbench& bench, const char* id, const char* label, const Ids& ids) {
  menu(id, label, 310, [&] { list_shortcuts(bench, ids); });
}

void list_panels(Workbench& bench, bool with_layouts) {
  Ids ids;
  for (const PanelKind& kind : bench.panels.kinds()) {
    if (bench.panels.at(kind.panel)->is_offered(bench)) ids.emplace_back(kind.id);
  }
  ids.insert(ids.end(), {"controls", "", "full", "reset-layout"});
  if (with_layouts) std::ranges::copy(layout_ids(bench), std::back_inserter(ids));
  list_shortcuts(bench, ids);
}

void list_lessons(Workbench& bench) {
  int number = 0;
  const std::vector<std::string> recent = bench.settings.recent_lessons;
  for (const std::filesystem::path path : recent) {
    const bool is_chosen = list_item("recent-lesson:" + std::to_string(++number),
                                     path.stem().string(), "recent", false);
    tooltip(path.string());
    if (is_chosen) open_paths(bench, {path.string()});
  }
  if (std::exchange(number, 0) > 0) ImGui::Separator();
  for (const Document& lesson : built_in_lessons()) {
    if (list_item("lesson:" + lesson.name, std::to_string(++number) + "  " + lesson.title,
                  std::to_string(lesson.steps.size()) + " steps",
                  bench.lecture && bench.lecture->lesson.name == lesson.name)) {
      open_lesson(bench, lesson);
    }
  }
  list_shortcuts(bench, {"", "exercises"});
}

void draw_menus(Workbench& bench, bool lists_layouts) {
  shortcut_menu(bench, "file-menu", "File",
                {"open", "new-kernel", "edit-kernel", "find", "paste", "scene-before", "", "save",
                 "save-scene", "copy", "", "save-frame", "save-picture", "save-panel", "add-step",
                 "edit-lesson", "handout", "", "quit"});
  shortcut_menu(bench, "view-menu", "View",
                {"grid", "array", "divergence", "memory", "sms", "", "fit", "actual", "wipe",
                 "difference", "", "timing", "pause", "", "larger", "smaller", "theme"});
  menu("panel-menu", "Panels", 280, [&] { list_panels(bench, lists_layouts); });
  menu("lessons", "Learn", 360, [&] { list_lessons(bench); });
  const Shortcut& help = bench.shortcut("help");
  if (flat_button(help.id, help.label, help.tooltip())) help.run(bench);
  ImGui::SameLine(0, px(2));
}

/// Where the picture stays in sight, with the reason a click away.
void draw_no_gpu(const Workbench& bench) {
  const std::string& why = bench.results().why_no_gpu;
  const auto explain = [&] {
    paragraph(why);
    remark("Pictures, overlays and counters are computed on the CPU.");
  };
  menu("no-gpu", bench.session.machine()->card() ? "On CPU" : "No GPU", 380, explain, why);
}

/// Stays within `room`.
void draw_picture_name(Workbench& bench, float room) {
  const Job* job = bench.results().job();
  if (job == nullptr || bench.scene.setup.has_program()) return;
  const OpenFiles& files = bench.files;
  const bool several = files.playlist.size() > 1;
  const std::string facts = (several ? std::to_string(files.playlist_index + 1) + "/" +
                                           std::to_string(files.playlist.size())
                                     : to_text(job->problem.size)) +
                            "  " + percent(bench.viewport.zoom * bench.viewport.density, 0);
  room -= text_size(facts, Font::Mono).x + px(several ? 110 : 44);
  if (room < px(40)) return;
  ImGui::SameLine(0, px(22));
  text(fitted(job->picture->name(), Font::Body, room), Font::Body, colours().dim);
  tooltip(job->picture->request().image);
  ImGui::SameLine(0, px(10));
  text(facts, Font::Mono, colours().dim);
  if (several) shortcut_button(bench, "previous-file");
  if (several) shortcut_button(bench, "next-file");
}

float layouts_width(const Workbench& bench) {
  float width = px(14);
  for (const std::string& id : layout_ids(bench))
    width += button_width(bench.shortcut(id).label) + px(1);
  return width;
}

void draw_layout_switch(Workbench& bench) {
  for (const std::string& id : layout_ids(bench)) {
    const Shortcut& each = bench.shortcut(id);
    if (button(id, each.label, each.tooltip(), each.is_on(bench))) each.run(bench);
    ImGui::SameLine(0, px(id == layout_ids(bench).back() ? 15 : 1));
  }
}

}  // namespace

void draw_toolbar(Workbench& bench) {
  const float width = ImGui::GetWindowWidth();
  const ImVec2 corner = ImGui::GetWindowPos();
  const float bottom = corner.y + ImGui::GetWindowHeight();
  fill({corner.x, bottom - 1, corner.x + width, bottom}, colours().line);
  const bool has_switch = width >= px(680);
  const bool has_no_gpu = !bench.results().why_no_gpu.empty();
  const Shortcut& present = bench.shortcut("present");
  const float right = width - px(12) - button_width(present.label) -
                      (has_switch ? layouts_width(bench) : 0) -
                      (has_no_gpu ? button_width("On CPU") + px(14) : 0);
  ImGui::AlignTextToFramePadding();
  draw_menus(bench, !has_switch);
  const float menus_end = ImGui::GetCursorPosX();
  draw_picture_name(bench, right - menus_end);
  ImGui::SameLine(std::max(right, menus_end));
  if (has_no_gpu) {
    draw_no_gpu(bench);
    ImGui::SameLine(0, px(14));
  }
  if (has_switch) draw_layout_switch(bench);
  if (flat_button(present.id, present.label, present.tooltip())) present.run(bench);
}

}  // namespace wg
