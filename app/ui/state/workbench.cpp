#include "ui/state/workbench.hpp"

#include <algorithm>

namespace wg {

const Shortcut& Workbench::shortcut(std::string_view id) const {
  return *std::ranges::find(shortcuts, id, &Shortcut::id);
}

SidePanel* Workbench::open_panel() const {
  return scene.view.panel == Panel::None ? nullptr : panels.at(scene.view.panel);
}

bool Workbench::shows(Panel panel) const {
  return panels.in_sight.contains(panel);
}

SidePanel& Workbench::show_panel(Panel panel) {
  scene.view.panel = panels.to_raise = panel;
  return *panels.at(panel);
}

void Workbench::close_panel(Panel panel) {
  panels.chosen[panel] = false;
  panels.in_sight.erase(panel);
  if (scene.view.panel != panel) return;
  scene.view.panel = Panel::None;
  scene.view.panel_size = PanelSize::Normal;
}

void Workbench::choose_layout(WindowLayout layout) {
  const bool has_source = layout != WindowLayout::Explore || scene.setup.has_kernel();
  scene.view.layout = layout;
  scene.view.panel = has_source ? Panel::Source : Panel::None;
  scene.view.panel_size = PanelSize::Normal;
  panels.chosen.clear();
}

bool Workbench::is_maximised() const {
  const View& view = scene.view;
  // With the larger type of a slide, the stepper has room only in the whole window.
  return (view.panel != Panel::None && view.panel_size == PanelSize::Full) ||
         (view.panel == Panel::Step && mode.presenting);
}

void Workbench::go_to_thread(int pass, ThreadPlace thread) {
  if (results().wanted->plan.passes() > 1) scene.view.pass = pass + 1;
  sought = {thread, results().wanted};
}

void Workbench::follow_sought_thread() {
  constexpr double close_zoom = 16;
  const Inspection* found = results().inspection.get();
  if (sought && sought->job != results().wanted) sought.reset();
  if (!sought || found == nullptr || found->wanted_thread != sought->thread) return;
  View& view = scene.view;
  if (std::exchange(sought->is_found, true)) {
    if (view.pixel.value_or(no_pixel) != found->pixel) sought.reset();  // the user has moved on
  } else if (found->pixel == no_pixel) {
    view.pixel.reset();
    if (view.layout == WindowLayout::Explore) view.panel = Panel::Inspect;
  } else {
    view.pixel = found->pixel;
    if (found->job->layout.drawing == Drawing::Plot) return;
    view.grid = true;
    view.zoom = std::max(view.zoom, close_zoom);
    view.centre_x = found->pixel.x + 0.5;
    view.centre_y = found->pixel.y + 0.5;
  }
}

std::optional<Residency> Workbench::residency() const {
  return results().shown ? residency_of(*results().shown, pass(), card()) : std::nullopt;
}

Scene Workbench::scene_as_named() const {
  Scene named = scene;
  if (shows_stand_in()) named.setup.source = files.missing->named;
  if (files.missing_a && named.a && named.a->source == files.missing_a->stand_in)
    named.a->source = files.missing_a->named;
  return named;
}

Scene Workbench::explicit_scene() const {
  Scene named = scene_as_named();
  const auto name_variant = [](Setup& setup) {
    if (setup.mistake.empty()) setup.variant = variant_of(setup, Purpose::Window).name;
  };
  name_variant(named.setup);
  if (named.a) name_variant(*named.a);
  return named;
}

}  // namespace wg
