#include "ui/shell/shortcuts.hpp"

#include <algorithm>

#include "filters/registry.hpp"
#include "scene/command_text.hpp"
#include "scene/fields.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/state/exercises.hpp"
#include "ui/state/files.hpp"
#include "ui/state/kernel_files.hpp"
#include "ui/state/lesson_editing.hpp"
#include "ui/state/paste.hpp"
#include "ui/state/programs.hpp"

namespace wg {
namespace {

using Aim = FileDialog::Aim;
using Table = std::vector<Shortcut>;

/// Makes `shortcut` switch a member of the view between `value` and its default.
template <class T>
Shortcut view_switch(Shortcut shortcut, T View::* member, T value) {
  shortcut.is_on = [=](const Workbench& bench) { return bench.scene.view.*member == value; };
  shortcut.run = [=](Workbench& bench) {
    T& held = bench.scene.view.*member;
    held = held == value ? View{}.*member : value;
  };
  return shortcut;
}

Shortcut mode_switch(Shortcut shortcut, bool WindowMode::* member) {
  shortcut.is_on = [=](const Workbench& bench) { return bench.mode.*member; };
  shortcut.run = [=](Workbench& bench) { bench.mode.*member = !(bench.mode.*member); };
  return shortcut;
}

void copy_command(Workbench& bench) {
  const std::string command = command_text(bench.explicit_scene()) +
                              (bench.scene.view.timing == Timing::Full ? " --timing full" : "");
  ImGui::SetClipboardText(command.c_str());
  bench.notices.inform(
      "Copied: " + command +
      (bench.scene.a ? "\nThe command leaves out A. Save the scene to keep that too." : ""));
}

Table file_shortcuts() {
  const auto dialog = [](Aim aim) { return [aim](Workbench& bench) { start_dialog(bench, aim); }; };
  const auto step = [](int by) {
    return [by](Workbench& bench) {
      bench.lecture&& bench.files.playlist.size() < 2 ? step_lesson(bench, by)
                                                      : step_playlist(bench, by);
    };
  };
  return {
      {"open",
       "Files",
       {"Ctrl+O"},
       "Open…",
       "Open a kernel, image, scene or lesson",
       dialog(Aim::Open)},
      {"save", "Files", {"Ctrl+S"}, "Save the result…", "Save the result", dialog(Aim::SaveResult)},
      {"save-scene",
       "Files",
       {"Ctrl+Shift+S"},
       "Save the scene…",
       "Save the scene",
       dialog(Aim::SaveScene)},
      {"add-step",
       "Files",
       {"Ctrl+L"},
       "Add to a lesson…",
       "Add the scene to a lesson",
       dialog(Aim::AddStep)},
      {"edit-lesson",
       "Files",
       {"Ctrl+Shift+L"},
       "Edit the lesson…",
       "Edit the lesson's steps",
       start_editing_lesson},
      {"copy",
       "Files",
       {"Ctrl+C"},
       "Copy as a command",
       "Copy the scene as a command",
       copy_command},
      {"paste", "Files", {"Ctrl+V"}, "Paste", "Open a copied file or kernel", open_clipboard},
      {"scene-before",
       "Files",
       {"Ctrl+Z"},
       "Back to the scene before",
       "Bring back the scene before",
       [](Workbench& bench) { bring_back_scene(bench, true); }},
      {"scene-after",
       "Files",
       {"Ctrl+Shift+Z"},
       "Forward again",
       "Go forward again",
       [](Workbench& bench) { bring_back_scene(bench, false); }},
      {"save-frame", "Files", {"F12"}, "Save a screenshot", "Save the window as a PNG", save_frame},
      {"save-picture",
       "Files",
       {"Ctrl+P"},
       "Save the picture with its overlay…",
       "Save the picture and overlay",
       dialog(Aim::SavePicture)},
      {"save-panel",
       "Files",
       {"Ctrl+Shift+P"},
       "Save the panel as a picture…",
       "Save the panel alone",
       dialog(Aim::SavePanel)},
      {"handout",
       "Files",
       {"Ctrl+H"},
       "Export a handout…",
       "Export the lesson as HTML",
       dialog(Aim::ExportHandout)},
      {"previous-file", "Files", {"Left"}, "←", "Previous dropped image", step(-1)},
      {"next-file", "Files", {"Right"}, "→", "Next dropped image", step(1)},
      {"quit", "Files", {"Ctrl+Q"}, "Quit", "Quit", ask_to_quit}};
}

void next_variant(Workbench& bench) {
  Setup& setup = bench.scene.setup;
  if (setup.has_kernel()) return;
  const std::vector<Variant>& variants = filter_of(setup).variants;
  const Variant& now = variant_of(setup, Purpose::Window);
  const std::size_t index =
      find_variant(filter_of(setup), now.spoils.empty() ? now.name : now.spoils) - variants.data();
  choose_variant(setup, variants[(index + 1) % variants.size()].name);
}

void pin_as_a(Workbench& bench) {
  if (bench.scene.setup.has_program())
    return bench.notices.inform("Only kernels can be compared. Try this one on a picture first.");
  bench.scene.a = bench.explicit_scene().setup;
  bench.scene.a->source = bench.scene.setup.source;
  bench.files.missing_a = bench.files.missing;
  bench.show_panel(Panel::Compare);
}

Table kernel_shortcuts() {
  Table table;
  for (const Filter& filter : all_filters()) {
    table.push_back({"filter:" + filter.name,
                     "Kernel",
                     {table.size() < 9 ? std::to_string(table.size() + 1) : ""},
                     filter.title,
                     filter.help,
                     [&filter](Workbench& bench) {
                       leave_users_kernel(bench);
                       choose_filter(bench.scene.setup, filter.name);
                     },
                     [&filter](const Workbench& bench) {
                       return !bench.scene.setup.has_kernel() &&
                              bench.scene.setup.filter == filter.name;
                     }});
  }
  table.push_back({"next-variant", "Kernel", {"V"}, "Next variant", "Next variant", next_variant});
  table.push_back(
      {"find", "Kernel", {"Ctrl+F"}, "Find", "Find text in the source", [](Workbench& bench) {
         bench.show_panel(Panel::Source).start_search();
       }});
  table.push_back({"edit-kernel",
                   "Kernel",
                   {"Ctrl+E"},
                   "Edit the kernel",
                   "Edit the kernel, or a copy",
                   edit_kernel});
  table.push_back(
      {"new-kernel", "Kernel", {"Ctrl+N"}, "New kernel", "Start a new kernel", new_kernel});
  table.push_back(
      {"exercises", "Kernel", {"Ctrl+X"}, "Exercises…", "List the exercises", open_exercises});
  table.push_back({"pin-a", "Kernel", {"A"}, "Pin as A", "Pin these settings as A", pin_as_a});
  table.push_back(
      mode_switch({"pause", "Kernel", {"Space"}, "Pause measuring", "Pause all measuring"},
                  &WindowMode::paused));
  table.push_back({"run-program",
                   "Kernel",
                   {"F9"},
                   "Run again",
                   "Stop a program, or run it again",
                   stop_or_run_program});
  return table;
}

Table view_shortcuts() {
  const auto zoom_to = [](double (*zoom)(const Viewport&)) {
    return [zoom](Workbench& bench) {
      const Viewport& viewport = bench.viewport;
      viewport.zoom_about(bench.scene.view, viewport.box.middle(), zoom(viewport));
    };
  };
  const auto next_timing = [](Workbench& bench) {
    Timing& timing = bench.scene.view.timing;
    timing = static_cast<Timing>((static_cast<int>(timing) + 1) % 3);
  };
  return {
      view_switch({"fit", "View", {"F"}, "Fit the picture", "Fit the picture"}, &View::zoom, 0.0),
      {"actual",
       "View",
       {"Z"},
       "Actual size",
       "One screen pixel per pixel",
       zoom_to([](const Viewport& now) { return 1 / now.density; })},
      {"zoom-in", "View", {"+", "="}, "Zoom in", "Zoom in", zoom_to([](const Viewport& now) {
         return now.zoom * 2;
       })},
      {"zoom-out", "View", {"-"}, "Zoom out", "Zoom out", zoom_to([](const Viewport& now) {
         return now.zoom / 2;
       })},
      view_switch({"wipe", "View", {"W"}, "Wipe", "Show the input, or A, beside it"},
                  &View::compare, Compare::Wipe),
      view_switch({"difference", "View", {"X"}, "Difference", "Subtract the input, or A"},
                  &View::compare, Compare::Difference),
      {"timing",
       "View",
       {"T"},
       "Timing",
       "Timing: full, brief or off",
       next_timing,
       [](const Workbench& bench) { return bench.scene.view.timing != Timing::Off; }},
      view_switch({"grid", "Overlays", {"G"}, "Grid", "Show blocks, warps and threads"},
                  &View::grid, true),
      view_switch({"array", "Overlays", {"Ctrl+G"}, "Array", "Show the pixels as an array"},
                  &View::array, true),
      view_switch({"divergence", "Overlays", {"D"}, "Divergence", "Show which warps take a branch"},
                  &View::overlay, Overlay::Divergence),
      view_switch({"memory", "Overlays", {"M"}, "Coalescing", "Show the sectors per request"},
                  &View::overlay, Overlay::Memory),
      view_switch({"sms", "Overlays", {"S"}, "SMs", "Show which SM ran each block"}, &View::overlay,
                  Overlay::Sms)};
}

void toggle_full_panel(Workbench& bench) {
  View& view = bench.scene.view;
  view.panel_size = bench.is_maximised() ? PanelSize::Normal : PanelSize::Full;
  if (view.panel == Panel::None) view.panel = Panel::Step;
  if (view.panel == Panel::Step) view.zoom = 0;
}

void advance(Workbench& bench) {
  if (std::ranges::none_of(panels_in_use(bench), &SidePanel::advance)) bench.playback.toggle();
}

void reset_layout(Workbench& bench) {
  bench.choose_layout(bench.scene.view.layout);
  bench.panels.wants_reset = true;
  bench.mode.controls_shown = !bench.mode.presenting;
}

Table panel_shortcuts() {
  Table table;
  for (const PanelKind& kind : panel_kinds()) {
    const Panel panel = kind.panel;
    const auto toggle = [panel](Workbench& bench) {
      bench.shows(panel) ? bench.close_panel(panel) : void(bench.show_panel(panel));
    };
    table.push_back({kind.id,
                     "Panels",
                     {kind.key},
                     kind.title,
                     kind.help,
                     toggle,
                     [panel](const Workbench& bench) { return bench.shows(panel); }});
  }
  const auto add_layout = [&](WindowLayout layout, const char* id, const char* key,
                              const char* label, const char* help) {
    table.push_back(
        {id,
         "Layouts",
         {key},
         label,
         help,
         [layout](Workbench& bench) { bench.choose_layout(layout); },
         [layout](const Workbench& bench) { return bench.scene.view.layout == layout; }});
  };
  add_layout(WindowLayout::Explore, "layout:explore", "F2", "Explore",
             "The picture and its sliders");
  add_layout(WindowLayout::Debug, "layout:debug", "F3", "Debug", "Source, findings and stepper");
  add_layout(WindowLayout::Tune, "layout:tune", "F4", "Tune", "Source, limits and block shapes");
  add_layout(WindowLayout::Program, "layout:program", "F6", "Program",
             "A program's output and memory");
  table.push_back({"reset-layout",
                   "Layouts",
                   {"Ctrl+R"},
                   "Reset the layout",
                   "Put every panel back",
                   reset_layout});
  table.push_back({"full",
                   "Layouts",
                   {"Q"},
                   "Maximize",
                   "Fill the window with a panel",
                   toggle_full_panel,
                   [](const Workbench& bench) { return bench.is_maximised(); }});
  table.push_back(
      {"advance", "Overlays", {"."}, "Play", "Play the SMs, toy GPU or block", advance});
  return table;
}

void set_presenting(Workbench& bench, bool presenting) {
  bench.mode.presenting = presenting;
  bench.mode.controls_shown = !presenting;
}

void back_out(Workbench& bench) {
  if (bench.sheets.help_shown) {
    bench.sheets.help_shown = false;
  } else if (!bench.exercises.list.empty()) {
    bench.exercises.list.clear();
  } else if (!bench.notices.shown().empty()) {
    bench.notices.clear();
  } else if (bench.mode.presenting) {
    set_presenting(bench, false);
  } else if (bench.is_maximised()) {
    bench.scene.view.panel_size = PanelSize::Normal;
  } else if (bench.scene.view.pixel) {
    bench.scene.view.pixel.reset();
  } else if (bench.scene.view.layout == WindowLayout::Explore) {
    bench.close_panel(bench.scene.view.panel);
  }
}

/// A clicker's press. In a lesson the stepper takes only a few, and the last of those runs through
/// all that the step has left. False where the press is not for the stepper.
bool press_for_stepper(Workbench& bench, bool forwards) {
  constexpr int most_presses = 4;
  if (!bench.lecture) return click_stepper(bench, forwards);
  int& presses = bench.mode.stepper_presses;
  if ((forwards && presses >= most_presses) || !click_stepper(bench, forwards)) return false;
  const bool takes_all = forwards ? presses + 1 == most_presses : presses == most_presses;
  const int most_lines = takes_all ? bench.lecture->step().scene.view.step_clicks : 0;
  for (int line = 0; line < most_lines && click_stepper(bench, forwards);) ++line;
  presses = forwards ? presses + 1 : takes_all ? 0 : std::max(presses - 1, 0);
  return true;
}

Table presenting_shortcuts() {
  const auto step = [](int by) {
    return [by](Workbench& bench) {
      if (press_for_stepper(bench, by > 0)) return;
      bench.lecture ? step_lesson(bench, by) : step_playlist(bench, by);
    };
  };
  const auto resize = [](int tenths) {
    return [tenths](Workbench& bench) {
      double& scale = bench.settings.text_scale;
      scale = std::clamp((std::round(scale * 10) + tenths) / 10, Settings::least_text_scale,
                         Settings::most_text_scale);
    };
  };
  const char* group = "Presenting";
  return {{"present",
           group,
           {"P", "F5"},
           "Present",
           "Full screen, with large text",
           [](Workbench& bench) { set_presenting(bench, !bench.mode.presenting); }},
          {"next-step", group, {"PageDown"}, "Next", "Reveal, or next step", step(1)},
          {"previous-step", group, {"PageUp"}, "Back", "Previous step", step(-1)},
          mode_switch({"controls", group, {"U"}, "Controls", "Show or hide the controls"},
                      &WindowMode::controls_shown),
          {"larger", group, {"Ctrl++"}, "Larger text", "Larger text", resize(1)},
          {"smaller", group, {"Ctrl+-"}, "Smaller text", "Smaller text", resize(-1)},
          {"theme",
           group,
           {"N"},
           "Light or dark",
           "Light or dark theme",
           [](Workbench& bench) { bench.settings.light = !bench.settings.light; }},
          {"back", group, {"Esc"}, "Back out", "Close, unpin or leave", back_out},
          {"help", group, {"?", "F1"}, "Help", "List all the keys", [](Workbench& bench) {
             bench.sheets.help_shown = !bench.sheets.help_shown;
           }}};
}

}  // namespace

std::vector<Shortcut> make_shortcuts() {
  Table all;
  for (const auto part : {file_shortcuts, kernel_shortcuts, view_shortcuts, panel_shortcuts,
                          presenting_shortcuts, step_shortcuts}) {
    std::ranges::move(part(), std::back_inserter(all));
  }
  return all;
}

std::vector<SidePanel*> panels_in_use(const Workbench& bench) {
  std::vector<SidePanel*> panels;
  const Panel front = bench.scene.view.panel;
  if (front != Panel::None) panels.push_back(bench.panels.at(front));
  for (const Panel panel : bench.panels.in_sight) {
    if (panel != front) panels.push_back(bench.panels.at(panel));
  }
  return panels;
}

void press_key(Workbench& bench, const std::string& key) {
  const Shortcut* found = nullptr;
  for (const Shortcut& each : bench.shortcuts) {
    if (std::ranges::count(each.keys, key) == 0) continue;
    // While it is open, the stepper has the arrow keys to itself.
    if (each.group == "Stepping" && bench.shows(Panel::Step)) return each.run(bench);
    if (found == nullptr) found = &each;
  }
  if (found != nullptr) found->run(bench);
}

}  // namespace wg
