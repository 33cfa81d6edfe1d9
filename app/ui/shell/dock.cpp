#include "ui/shell/dock.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "ui/panels/panels.hpp"

namespace wg {
namespace {

bool is_slide(const Workbench& bench) {
  return bench.mode.presenting || bench.mode.is_photographed;
}

/// A slide gives all its room to the panel that the scene is about.
WindowLayout layout_on_show(const Workbench& bench) {
  const View& view = bench.scene.view;
  const bool has_one_subject =
      bench.mode.is_photographed || (bench.mode.presenting && view.panel != Panel::None);
  return has_one_subject ? WindowLayout::Explore : view.layout;
}

bool names_tab(const DockArea& area, const std::string& id) {
  return std::ranges::count(area.tabs, id) > 0 ||
         std::ranges::any_of(area.parts, [&](const DockArea& part) { return names_tab(part, id); });
}

void report_place(const std::string& id, const ImRect& place) {
  theme().controls[id] = {place.Min.x, place.Min.y, place.GetWidth(), place.GetHeight()};
}

/// For the status file. "drawer" is the panel in front.
void report_window(const std::string& id, bool is_in_front) {
  const ImGuiWindow& window = *ImGui::GetCurrentWindowRead();
  const ImRect inside{{window.Pos.x, window.InnerRect.Min.y}, window.Rect().Max};
  report_place(id, inside);
  if (is_in_front) report_place("drawer", inside);
  if (window.ScrollMax.y > 1) theme().scrolling.push_back(id);
}

void raise_tab(const std::string& window_name) {
  ImGuiWindow* window = ImGui::FindWindowByName(window_name.c_str());
  ImGuiDockNode* node = window != nullptr ? window->DockNode : nullptr;
  if (node == nullptr || node->TabBar == nullptr) return;
  node->SelectedTabId = node->TabBar->NextSelectedTabId = window->TabId;
  // A neighbour that has the focus would take the front back.
  const ImGuiWindow* focused = ImGui::GetCurrentContext()->NavWindow;
  if (focused != nullptr && focused->RootWindow != window && focused->RootWindow->DockNode == node)
    ImGui::FocusWindow(window);
}

}  // namespace

Arrangement& Dock::arrangement_for(const Workbench& bench, WindowLayout layout) {
  return layout == WindowLayout::Explore && is_slide(bench)
             ? arrangements_.back()
             : arrangements_.at(static_cast<std::size_t>(layout));
}

void Dock::list_open_tabs(const Workbench& bench, const DockArea& whole, const DockArea& area,
                          std::vector<Tab>& tabs) const {
  const std::size_t first = tabs.size();
  for (const std::string& id : area.tabs) {
    if (id == picture_id || (id == controls_id && bench.mode.controls_shown))
      tabs.push_back({.id = id, .is_alone = area.tabs.size() == 1});
    for (const PanelKind& kind : bench.panels.kinds()) {
      if (id != kind.id && (id != other_panels || names_tab(whole, kind.id))) continue;
      const auto chosen = bench.panels.chosen.find(kind.panel);
      // Where one panel replaces another, those that the user has dragged elsewhere stay.
      const bool stays = chosen == bench.panels.chosen.end()
                             ? id == kind.id
                             : chosen->second && (!shows_one_panel_ || id == kind.id ||
                                                  current_->is_moved(kind.id));
      if (kind.panel == bench.scene.view.panel ||
          (stays && bench.panels.at(kind.panel)->is_offered(bench))) {
        tabs.push_back({kind.id, &kind});
      }
    }
  }
  for (std::size_t i = first; i < tabs.size(); ++i) tabs[i].first_id = tabs[first].id;
  for (const DockArea& part : area.parts) list_open_tabs(bench, whole, part, tabs);
}

void Dock::follow_changes(Workbench& bench, const std::vector<Tab>& tabs, bool is_new) {
  std::set<std::string> ids;
  for (const Tab& tab : tabs) ids.insert(tab.id);
  const std::set<std::string> before = std::exchange(open_[current_], ids);
  const Panel front = bench.scene.view.panel;
  const bool is_called = std::exchange(bench.panels.to_raise, Panel::None) != Panel::None;
  const bool is_hidden = (std::exchange(front_, front) != front || is_called) &&
                         !bench.panels.in_sight.contains(front);
  if (!is_new && before == ids && !(is_hidden && front != Panel::None)) return;
  unsteady_frames_ = 3;
  raising_.clear();
  for (const Tab& tab : tabs) {
    const bool opens = is_new || !before.contains(tab.id);
    if (opens) {
      ImGui::DockBuilderDockWindow(current_->window_name(tab.id).c_str(),
                                   current_->home_of(tab.id));
    }
    // Dear ImGui would raise each new tab, but only the one that the user asked for should be.
    if (opens) raising_.insert(raising_.begin(), tab.first_id);
    if (tab.kind != nullptr && tab.kind->panel == front) raising_.push_back(tab.id);
  }
}

void Dock::draw_tab(Workbench& bench, const Tab& tab, Stage& stage) {
  const bool is_picture = tab.id == picture_id;
  ImGuiWindowFlags flags =
      ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoFocusOnAppearing;
  // The picture lies under every window, so its own must be clear, and must not float.
  if (is_picture) {
    flags |= ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
             ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
  }
  ImGuiWindowClass traits;
  if (tab.is_alone)
    traits.DockNodeFlagsOverrideSet =
        ImGuiDockNodeFlags_NoTabBar | ImGuiDockNodeFlags_NoDockingOverMe;
  ImGui::SetNextWindowClass(&traits);
  const char* title = tab.kind != nullptr ? tab.kind->title : is_picture ? "Picture" : "Controls";
  bool stays_open = true;
  const bool is_in_sight = ImGui::Begin(current_->window_name(tab.id, title).c_str(),
                                        tab.kind != nullptr ? &stays_open : nullptr, flags);
  const ImGuiWindow& window = *ImGui::GetCurrentWindowRead();
  if (window.DockIsActive && !window.DockNode->IsNoTabBar())
    report_place("tab:" + tab.id, window.DC.DockTabItemRect);
  const Panel panel = tab.kind != nullptr ? tab.kind->panel : Panel::None;
  const bool is_clicked =
      ImGui::IsMouseClicked(0) &&
      (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows |
                              ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) ||
       (window.DC.DockTabItemStatusFlags & ImGuiItemStatusFlags_HoveredRect) != 0);
  if (is_clicked && !shows_one_panel_ && panel != Panel::None)
    front_ = bench.scene.view.panel = panel;

  if (is_picture && !is_in_sight) Stage::hide(bench);
  if (is_in_sight && is_picture) {
    const ImRect& box = window.InnerRect;
    stage.draw(bench, {box.Min.x, box.Min.y, box.Max.x, box.Max.y}, shows_one_panel_);
  } else if (is_in_sight && panel == Panel::None) {
    report_window(tab.id, false);
    draw_controls(bench);
  } else if (is_in_sight) {
    report_window("panel:" + tab.id, panel == bench.scene.view.panel);
    draw_panel(bench, panel);
  }
  ImGui::End();
  if (panel == Panel::None) return;
  is_in_sight ? void(bench.panels.in_sight.insert(panel))
              : void(bench.panels.in_sight.erase(panel));
  if (!stays_open) bench.close_panel(panel);
}

void Dock::draw(Workbench& bench, const Box& box, Stage& stage) {
  const WindowLayout layout = layout_on_show(bench);
  Arrangement* wanted = &arrangement_for(bench, layout);
  unsteady_frames_ =
      std::exchange(current_, wanted) != wanted ? 3 : std::max(unsteady_frames_ - 1, 0);
  shows_one_panel_ = layout == WindowLayout::Explore;
  if (std::exchange(bench.panels.wants_reset, false)) current_->reset();
  const DockArea area = ready_layout(bench, layout, box.width());
  bool is_new = false;
  {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{0, 0});
    const Pane host("dock", box, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar();
    is_new = current_->place(
        area, ImGuiDockNodeFlags_NoWindowMenuButton | ImGuiDockNodeFlags_NoCloseButton |
                  (current_ == &arrangements_.back() ? ImGuiDockNodeFlags_NoTabBar : 0));
  }
  if (bench.scene.view.panel != Panel::None) bench.panels.chosen[bench.scene.view.panel] = true;
  std::vector<Tab> tabs;
  list_open_tabs(bench, area, area, tabs);
  follow_changes(bench, tabs, is_new);
  std::erase_if(bench.panels.in_sight, [&](Panel panel) {
    return std::ranges::none_of(
        tabs, [&](const Tab& tab) { return tab.kind != nullptr && tab.kind->panel == panel; });
  });
  if (!names_tab(area, picture_id)) Stage::hide(bench);
  for (const Tab& tab : tabs) draw_tab(bench, tab, stage);

  if (unsteady_frames_ == 0) raising_.clear();
  for (const std::string& id : raising_) raise_tab(current_->window_name(id));
}

}  // namespace wg
