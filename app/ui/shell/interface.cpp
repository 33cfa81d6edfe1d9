#include "ui/shell/interface.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "ui/panels/step/stepper.hpp"
#include "ui/shell/lesson_figures.hpp"
#include "ui/shell/parts.hpp"
#include "ui/shell/shortcuts.hpp"
#include "ui/state/exercises.hpp"
#include "ui/state/files.hpp"
#include "ui/state/kernel_files.hpp"
#include "ui/state/lesson_editing.hpp"
#include "ui/state/programs.hpp"

namespace wg {
namespace {

/// A sheet over everything else, for as long as `wanted`.
void draw_sheet(const char* id, bool wanted, float width, const std::function<void()>& draw) {
  if (wanted && !ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  width = std::max(std::min(width, size.x - px(20)), 1.0F);
  ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(size.y - px(20), 1.0F)});
  if (!ImGui::BeginPopupModal(id, nullptr,
                              ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                  ImGuiWindowFlags_AlwaysAutoResize)) {
    return;
  }
  wanted ? draw() : ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

bool has_open_menu() {
  const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
  return !popups.empty() && popups.back().Window != nullptr &&
         (popups.back().Window->Flags & ImGuiWindowFlags_Modal) == 0;
}

/// What is typed at an open menu or sheet must not change the scene behind it.
bool is_meant_for_popup(const Workbench& bench, const std::string& key) {
  if (bench.sheets.dialog || bench.sheets.asks_before_quitting || bench.sheets.lesson_editing)
    return true;
  // A click that ends in this frame may be about to open a menu.
  const bool may_open_menu = ImGui::IsAnyItemActive() && ImGui::IsMouseReleased(0);
  const bool is_text = key.size() == 1 || key == "Space";
  return is_text && (has_open_menu() || may_open_menu || !bench.exercises.list.empty());
}

void take_keys(Workbench& bench, const std::vector<std::string>& keys,
               std::span<const Keystroke> strokes) {
  const auto panel_takes = [&](std::span<const Keystroke> these) {
    const bool is_covered = bench.sheets.dialog || bench.sheets.help_shown ||
                            bench.sheets.asks_before_quitting || bench.sheets.lesson_editing;
    return !is_covered && std::ranges::any_of(panels_in_use(bench), [&](SidePanel* panel) {
      return panel->take_keys(bench, these);
    });
  };
  bool is_typing = ImGui::GetIO().WantTextInput || panel_takes(strokes);
  for (const std::string& key : keys) {
    if (key == "Esc" && has_open_menu()) {
      ImGui::ClosePopupsExceptModals();
    } else if (bench.sheets.dialog && key == "Esc") {
      bench.sheets.dialog.reset();
    } else if (bench.sheets.asks_before_quitting && key == "Esc") {
      bench.sheets.asks_before_quitting = false;
    } else if (bench.sheets.lesson_editing && key == "Esc") {
      finish_editing_lesson(bench);
    } else if ((!is_typing && !is_meant_for_popup(bench, key)) ||
               key == bench.shortcut("quit").keys.front()) {
      press_key(bench, key);
      is_typing = is_typing || panel_takes({});
    }
  }
}

void advance_playback(Playback& playback) {
  if (!playback.playing) return;
  playback.share =
      std::min(1.0, playback.share + std::min(ImGui::GetIO().DeltaTime, 0.1F) / playback.seconds);
  playback.playing = playback.share < 1;
}

}  // namespace

void prepare_theme(const Workbench& bench, float system_scale, ImVec2 window) {
  // Like a slide, presenter mode fills any screen alike.
  const bool is_slide = bench.mode.presenting || bench.is_maximised();
  const auto text_scale = static_cast<float>(bench.settings.text_scale);
  const float base =
      is_slide ? std::max(1.0F, std::min(window.x / 1024, window.y / 640)) : system_scale;
  // Larger type stops where the picture and the controls would have no room left.
  const float most = std::max(base, std::min(window.x / 640, window.y / 400));
  const float scale = std::min({base * text_scale, most, 5.0F});
  // Code must be legible from the back of the room, so it grows by more than the rest.
  const float projected = std::max(1.35F * scale, 1.5F * std::min(system_scale * text_scale, most));
  theme().prepare(scale, bench.mode.presenting ? projected : scale, bench.settings.light);
}

void draw_interface(Workbench& bench, WindowParts& parts, const std::vector<std::string>& keys,
                    std::span<const Keystroke> strokes) {
  const UsingFont usual(Font::Body);
  const bool had_dialog = bench.sheets.dialog.has_value();
  take_keys(bench, keys, strokes);
  update_editing(bench);
  keep_view_to_program(bench);
  finish_opening(bench);
  note_recent_lesson(bench);
  bench.follow_sought_thread();
  advance_playback(bench.playback);
  update_stepper(bench);
  bench.viewport.zoom_unit = theme().scale / bench.settings.text_scale;
  parts.draw(bench);
  const bool has_question = bench.sheets.dialog || bench.sheets.asks_before_quitting;
  draw_sheet("help", bench.sheets.help_shown && !has_question, px(1250),
             [&] { draw_help_sheet(bench); });
  draw_sheet("exercise-list",
             !bench.exercises.list.empty() && !bench.sheets.help_shown && !has_question, px(520),
             [&] { draw_exercise_list(bench); });
  draw_sheet("lesson-editor", bench.sheets.lesson_editing && !has_question, px(900),
             [&] { draw_lesson_editor(bench); });
  draw_sheet("quit", bench.sheets.asks_before_quitting, px(520), [&] { draw_quit_sheet(bench); });
  draw_sheet("dialog", bench.sheets.dialog.has_value(), px(620), [&] {
    const bool enter = had_dialog && std::ranges::count(keys, "Enter") > 0;
    if (const auto path = bench.sheets.dialog->draw(enter)) finish_dialog(bench, *path);
    if (bench.sheets.dialog && bench.sheets.dialog->cancelled()) bench.sheets.dialog.reset();
  });
  draw_tooltip();
  update_editing(bench);
}

RequestedResults requested_results(const Workbench& bench) {
  const Viewport& viewport = bench.viewport;
  const bool quotes = bench.lecture && quotes_counts(bench.lecture->step());
  RequestedResults requested{
      .first_visible = viewport.pixel_at(viewport.box.min()),
      .last_visible = viewport.pixel_at(viewport.box.max()),
      .sees_threads = viewport.shows_warps(),
      .hovered = bench.viewport.hovered,
      .thread = bench.sought ? std::optional(bench.sought->thread) : std::nullopt,
      .paused = bench.mode.paused,
      .wants_counts = quotes,
      .wants_counts_of_a = quotes};
  requested.wants_estimate = bench.scene.view.timing != Timing::Off ||
                             (bench.lecture && quotes_estimate(bench.lecture->step()));
  requested.wants_large_estimate = !bench.lecture;  // a lesson's text speaks of its own size
  requested.card = bench.settings.card;
  for (const SidePanel* panel : panels_in_use(bench)) panel->ask(requested);
  return requested;
}

CanvasState canvas_state_of(const Workbench& bench) {
  const Viewport& viewport = bench.viewport;
  const View& view = bench.scene.view;
  const Results& results = bench.results();
  const auto pixels = [&](float length) {
    return static_cast<int>(std::lround(length * viewport.density));
  };
  CanvasState state{{pixels(viewport.box.left), pixels(viewport.box.top)},
                    {pixels(viewport.box.width()), pixels(viewport.box.height())},
                    viewport.left,
                    viewport.top,
                    viewport.zoom * viewport.density,
                    viewport.line_pixels(),
                    colours().canvas,
                    view.compare,
                    static_cast<float>(view.wipe),
                    view.grid,
                    viewport.shows_warps() && (view.grid || view.overlay != Overlay::Sms),
                    viewport.shows_threads() && view.grid};
  if (results.overlay && results.overlay->job->layout.size == results.job()->layout.size) {
    state.map = results.overlay;
    const auto& sm_map = results.sm_map;
    if (sm_map && !sm_map->blocks.empty() && sm_map->job == state.map->job &&
        sm_map->pass == state.map->pass) {
      state.sm_map = sm_map;
      if (bench.playback.share < 1)
        state.time_us = static_cast<float>(bench.playback.share) * sm_map->length_us;
    }
  }
  return state;
}

}  // namespace wg
