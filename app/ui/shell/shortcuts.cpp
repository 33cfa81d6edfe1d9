#include "ui/shell/shortcuts.hpp"

#include <algorithm>

#include "filters/registry.hpp"
#include "scene/command_text.hpp"
#include "scene/fields.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/shell/layout.hpp"
#include "ui/state/exercises.hpp"
#include "ui/state/files.hpp"
#include "ui/state/kernel_files.hpp"
#include "ui/state/paste.hpp"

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

Shortcut bench_switch(Shortcut shortcut, bool Workbench::* member) {
  shortcut.is_on = [=](const Workbench& bench) { return bench.*member; };
  shortcut.run = [=](Workbench& bench) { bench.*member = !(bench.*member); };
  return shortcut;
}

void copy_command(Workbench& bench) {
  const std::string command = command_text(bench.explicit_scene()) +
                              (bench.scene.view.timing == Timing::Full ? " --timing full" : "");
  ImGui::SetClipboardText(command.c_str());
  bench.notices.inform("Copied: " + command +
                       (bench.scene.a ? "\nA has no flags: save the scene to keep it." : ""));
}

Table file_shortcuts() {
  const auto dialog = [](Aim aim) { return [aim](Workbench& bench) { start_dialog(bench, aim); }; };
  const auto step = [](int by) {
    return [by](Workbench& bench) {
      bench.lecture&& bench.playlist.size() < 2 ? step_lesson(bench, by) : step_playlist(bench, by);
    };
  };
  return {
      {"open",
       "Files",
       {"Ctrl+O"},
       "Open",
       "Open a kernel, image, scene or lesson",
       dialog(Aim::Open)},
      {"save", "Files", {"Ctrl+S"}, "Save result", "Save the result", dialog(Aim::SaveResult)},
      {"save-scene",
       "Files",
       {"Ctrl+Shift+S"},
       "Save scene",
       "Save the scene",
       dialog(Aim::SaveScene)},
      {"add-step",
       "Files",
       {"Ctrl+L"},
       "Add to a lesson",
       "Add the scene to a lesson",
       dialog(Aim::AddStep)},
      {"copy", "Files", {"Ctrl+C"}, "Copy as command", "Copy the scene as a command", copy_command},
      {"paste", "Files", {"Ctrl+V"}, "Paste", "Open a copied file or kernel", open_clipboard},
      {"scene-before",
       "Files",
       {"Ctrl+Z"},
       "Bring back a scene",
       "Bring back the scene before",
       [](Workbench& bench) { bring_back_scene(bench, true); }},
      {"scene-after",
       "Files",
       {"Ctrl+Shift+Z"},
       "Forward again",
       "Go forward again",
       [](Workbench& bench) { bring_back_scene(bench, false); }},
      {"save-frame", "Files", {"F12"}, "Save frame", "Save the window as a PNG", save_frame},
      {"save-picture",
       "Files",
       {"Ctrl+P"},
       "Save picture",
       "Save the picture and overlay",
       dialog(Aim::SavePicture)},
      {"save-panel",
       "Files",
       {"Ctrl+Shift+P"},
       "Save panel",
       "Save the panel alone",
       dialog(Aim::SavePanel)},
      {"handout",
       "Files",
       {"Ctrl+H"},
       "Export handout",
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
  bench.scene.a = bench.explicit_scene().setup;
  bench.scene.a->source = bench.scene.setup.source;
  bench.missing_a = bench.missing;
  bench.scene.view.panel = Panel::Compare;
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
      {"edit-kernel", "Kernel", {"Ctrl+E"}, "Edit", "Edit the kernel, or a copy", edit_kernel});
  table.push_back({"new-kernel", "Kernel", {"Ctrl+N"}, "New", "Start a new kernel", new_kernel});
  table.push_back(
      {"exercises", "Kernel", {"Ctrl+X"}, "Exercises", "The list of exercises", open_exercises});
  table.push_back({"pin-a", "Kernel", {"A"}, "Pin as A", "Pin this setup as A", pin_as_a});
  table.push_back(bench_switch({"pause", "Kernel", {"Space"}, "Pause", "Pause all measuring"},
                               &Workbench::paused));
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
      view_switch({"fit", "View", {"F"}, "Fit", "Fit the picture"}, &View::zoom, 0.0),
      {"actual",
       "View",
       {"Z"},
       "1:1",
       "One screen pixel per pixel",
       zoom_to([](const Viewport& now) { return 1 / now.density; })},
      {"zoom-in", "View", {"+", "="}, "Zoom in", "Zoom in", zoom_to([](const Viewport& now) {
         return now.zoom * 2;
       })},
      {"zoom-out", "View", {"-"}, "Zoom out", "Zoom out", zoom_to([](const Viewport& now) {
         return now.zoom / 2;
       })},
      view_switch({"wipe", "View", {"W"}, "Wipe", "Wipe against the input, or A"}, &View::compare,
                  Compare::Wipe),
      view_switch({"difference", "View", {"X"}, "Difference", "Difference from the input, or A"},
                  &View::compare, Compare::Difference),
      {"timing",
       "View",
       {"T"},
       "Timing",
       "Timing: full, brief or off",
       next_timing,
       [](const Workbench& bench) { return bench.scene.view.timing != Timing::Off; }},
      view_switch({"grid", "Overlays", {"G"}, "Grid", "Blocks, warps and threads"}, &View::grid,
                  true),
      view_switch({"array", "Overlays", {"Ctrl+G"}, "Array", "The picture as it lies in memory"},
                  &View::array, true),
      view_switch({"divergence", "Overlays", {"D"}, "Divergence", "Which warps take a branch"},
                  &View::overlay, Overlay::Divergence),
      view_switch({"memory", "Overlays", {"M"}, "Memory", "Coalescing: sectors per request"},
                  &View::overlay, Overlay::Memory),
      view_switch({"sms", "Overlays", {"S"}, "SMs", "Which SM ran each block"}, &View::overlay,
                  Overlay::Sms)};
}

void toggle_full_panel(Workbench& bench) {
  View& view = bench.scene.view;
  view.panel_size = panel_fills_window(view) ? PanelSize::Normal : PanelSize::Full;
  if (view.panel == Panel::None) view.panel = Panel::Step;
  if (view.panel == Panel::Step) view.zoom = 0;
}

Table panel_shortcuts() {
  const auto panel = [](Panel which, const char* id, const char* key, const char* label,
                        const char* help) {
    Shortcut each = view_switch({id, "Panels", {key}, label, help}, &View::panel, which);
    each.run = [toggle = each.run](Workbench& bench) {
      toggle(bench);
      if (bench.scene.view.panel == Panel::None) bench.scene.view.panel_size = PanelSize::Normal;
    };
    return each;
  };
  return {panel(Panel::Inspect, "inspect", "I", "Inspect", "Inspect a pixel's thread"),
          panel(Panel::Source, "source", "K", "Source", "The kernel's source and counters"),
          panel(Panel::Limits, "limits", "Y", "Limits", "What limits the kernel's time"),
          panel(Panel::Occupancy, "occupancy", "O", "Occupancy", "Occupancy and its limit"),
          panel(Panel::Scheduler, "scheduler", "H", "Scheduler", "A toy GPU, step by step"),
          panel(Panel::Timeline, "timeline", "L", "Timeline", "When each block ran"),
          panel(Panel::Sweep, "sweep", "B", "Sweep", "Time every block shape"),
          panel(Panel::Variants, "race", "R", "Variants", "Time every variant; roofline"),
          panel(Panel::Compare, "compare", "C", "Compare", "A against B"),
          panel(Panel::Mistakes, "mistakes", "E", "Check", "The kernel's faults; mistakes to try"),
          panel(Panel::Step, "step", "J", "Step", "Step through a block"),
          {"full",
           "Presenting",
           {"Q"},
           "Maximize",
           "The panel in the whole window",
           toggle_full_panel,
           [](const Workbench& bench) { return panel_fills_window(bench.scene.view); }},
          {"advance",
           "Overlays",
           {"."},
           "Advance",
           "Play SMs, the toy GPU or a block",
           [](Workbench& bench) {
             SidePanel* open = bench.open_panel();
             if (open == nullptr || !open->advance()) bench.playback.toggle();
           }}};
}

void set_presenting(Workbench& bench, bool presenting) {
  bench.presenting = presenting;
  bench.controls_shown = !presenting;
}

void back_out(Workbench& bench) {
  if (bench.help_shown) {
    bench.help_shown = false;
  } else if (!bench.exercises.list.empty()) {
    bench.exercises.list.clear();
  } else if (!bench.notices.shown().empty()) {
    bench.notices.clear();
  } else if (bench.presenting) {
    set_presenting(bench, false);
  } else if (panel_fills_window(bench.scene.view)) {
    bench.scene.view.panel_size = PanelSize::Normal;
  } else if (bench.scene.view.pixel) {
    bench.scene.view.pixel.reset();
  } else {
    bench.scene.view.panel = Panel::None;
    bench.scene.view.panel_size = PanelSize::Normal;
  }
}

Table presenting_shortcuts() {
  const auto step = [](int by) {
    return [by](Workbench& bench) {
      if (click_stepper(bench, by > 0)) return;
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
  return {
      {"present",
       group,
       {"P", "F5"},
       "Present",
       "Full screen, large type",
       [](Workbench& bench) { set_presenting(bench, !bench.presenting); }},
      {"next-step", group, {"PageDown"}, "Next", "Reveal, or next step", step(1)},
      {"previous-step", group, {"PageUp"}, "Back", "Previous step", step(-1)},
      bench_switch({"controls", group, {"U"}, "Controls", "Show or hide the controls"},
                   &Workbench::controls_shown),
      {"larger", group, {"Ctrl++"}, "Larger type", "Larger type", resize(1)},
      {"smaller", group, {"Ctrl+-"}, "Smaller type", "Smaller type", resize(-1)},
      {"theme",
       group,
       {"N"},
       "Light or dark",
       "Light or dark theme",
       [](Workbench& bench) { bench.settings.light = !bench.settings.light; }},
      {"back", group, {"Esc"}, "Back out", "Close, unpin or leave", back_out},
      bench_switch({"help", group, {"?", "F1"}, "Help", "All the keys"}, &Workbench::help_shown)};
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

void press_key(Workbench& bench, const std::string& key) {
  const Shortcut* found = nullptr;
  for (const Shortcut& each : bench.shortcuts) {
    if (std::ranges::count(each.keys, key) == 0) continue;
    // While it is open, the stepper has the arrow keys to itself.
    if (each.group == "Stepping" && bench.scene.view.panel == Panel::Step) return each.run(bench);
    if (found == nullptr) found = &each;
  }
  if (found != nullptr) found->run(bench);
}

}  // namespace wg
