#include "ui/shell/layout.hpp"

#include <algorithm>

#include "ui/canvas/canvas.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/shell/parts.hpp"

namespace wg {
namespace {

// Before scaling.
constexpr float controls_width = 290;
constexpr float least_stage_width = 300;

constexpr ImGuiWindowFlags no_scrolling =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

// Each of these cuts a strip off `rest`, on whole pixels.
Box cut_top(Box& rest, float height) {
  const float top = std::exchange(rest.top, std::min(rest.top + std::ceil(height), rest.bottom));
  return {rest.left, top, rest.right, rest.top};
}
Box cut_bottom(Box& rest, float height) {
  const float bottom =
      std::exchange(rest.bottom, std::max(rest.bottom - std::ceil(height), rest.top));
  return {rest.left, rest.bottom, rest.right, bottom};
}
Box cut_left(Box& rest, float width) {
  const float left = std::exchange(rest.left, std::min(rest.left + std::ceil(width), rest.right));
  return {left, rest.top, rest.left, rest.bottom};
}
Box cut_right(Box& rest, float width) {
  const float right = std::exchange(rest.right, std::max(rest.right - std::ceil(width), rest.left));
  return {rest.right, rest.top, right, rest.bottom};
}

/// A strip as high as its contents were in the frame before.
void draw_strip(const char* id, const Box& box, float& height, void (*draw)(Workbench&),
                Workbench& bench) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{px(12), px(7)});
  const Pane pane(id, box, height > box.height() + 1 ? 0 : no_scrolling);
  draw(bench);
  height = Pane::used_height();
  ImGui::PopStyleVar();
}

void draw_drawer(Workbench& bench, SidePanel& panel, const Box& box) {
  const Pane pane("drawer", box);
  if (std::exchange(bench.drawn_panel, bench.scene.view.panel) != bench.scene.view.panel)
    ImGui::SetScrollY(0);
  if (bench.results().shown || !panel.needs_a_job()) panel.draw(bench);
}

/// A panel that fills the window hides the bars, and with them the mouse's way back.
void draw_way_back(Workbench& bench) {
  ImGui::Dummy(
      {std::max(ImGui::GetContentRegionAvail().x - button_width("Maximize") - px(8), 0.0F), 0});
  shortcut_button(bench, "full");
}

void draw_stage(Workbench& bench, const Box& box) {
  const Timing timing = box.width() > px(200) ? bench.scene.view.timing : Timing::Off;
  const bool brief = timing == Timing::Brief || box.width() < px(640);
  const float timing_width = std::min(px(brief ? 270 : 330), box.width() - px(20));
  // Where every thread matters, or room is short, the picture keeps clear of the overlay.
  Box room = box.inset(px(12));
  if (timing != Timing::Off &&
      (bench.scene.view.grid || !bench.scene.setup.mistake.empty() || box.width() < px(640))) {
    if (brief) cut_top(room, std::min(bench.heights.timing + px(10), room.height() / 2));
    if (!brief) cut_right(room, timing_width + px(10));
  }
  draw_canvas(bench, box, room);
  if (timing != Timing::Off) {
    const Pane pane("timing-overlay", {box.right - px(10), box.top + px(10)}, {1, 0}, timing_width,
                    box.height() < px(300) ? box.height() / 2 - px(10) : box.height() - px(20));
    draw_timing(bench, brief);
    bench.heights.timing = Pane::used_height();
  }
  draw_messages(bench, box);
}

/// The picture, its legend and the controls, which go below where there is no room beside it.
void draw_workspace(Workbench& bench, Box rest) {
  const bool beside = rest.width() >= px(controls_width + least_stage_width);
  const auto draw_controls_in = [&](const Box& box) {
    const Pane pane("controls-panel", box);
    draw_controls(bench);
  };
  if (bench.controls_shown && !beside) draw_controls_in(cut_bottom(rest, 0.36F * rest.height()));
  // Under both, a legend needs fewer lines.
  const bool spans = rest.width() < px(controls_width + 560);
  if (bench.controls_shown && beside && !spans)
    draw_controls_in(cut_left(rest, px(controls_width)));
  if (has_legend(bench)) {
    draw_strip("legend", cut_bottom(rest, std::min(bench.heights.legend, 0.4F * rest.height())),
               bench.heights.legend, draw_legend, bench);
  }
  if (bench.controls_shown && beside && spans) draw_controls_in(cut_left(rest, px(controls_width)));
  draw_stage(bench, rest);
}

float drawer_width(const Workbench& bench, const SidePanel& panel, float window_width) {
  const bool is_wide = bench.scene.view.panel_size == PanelSize::Wide;
  const float wanted = std::max(px(panel.width()), is_wide ? 0.7F * window_width : 0);
  return std::min(wanted, std::max(window_width - px(270), window_width / 2));
}

void draw_full_panel(Workbench& bench, SidePanel& panel, const Box& box) {
  const bool is_stepper = bench.scene.view.panel == Panel::Step;
  const Box picture = is_stepper ? draw_full_stepper(bench, box) : Box{};
  if (picture.width() >= 1) {
    draw_canvas(bench, picture, picture);
  } else {
    bench.viewport.box = {};
    bench.hovered.reset();
  }
  if (!is_stepper) draw_drawer(bench, panel, box);
  draw_messages(bench, box);
}

}  // namespace

void draw_layout(Workbench& bench) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  Box rest{0, 0, size.x, size.y};
  PaneHeights& heights = bench.heights;
  const bool is_full = panel_fills_window(bench.scene.view);
  if (!bench.presenting && !is_full) {
    draw_strip("toolbar", cut_top(rest, heights.toolbar), heights.toolbar, draw_toolbar, bench);
    draw_strip("status", cut_bottom(rest, heights.status), heights.status, draw_status_bar, bench);
  }
  if (bench.lecture || bench.welcoming) {
    draw_strip("lesson", cut_bottom(rest, std::min(heights.lesson, 0.42F * rest.height())),
               heights.lesson, bench.lecture ? draw_lesson_card : draw_welcome, bench);
  }
  if (is_full && !bench.presenting && !bench.lecture && bench.scene.view.panel != Panel::Step)
    draw_strip("status", cut_bottom(rest, heights.status), heights.status, draw_way_back, bench);
  SidePanel* panel = bench.open_panel();
  if (panel != nullptr && is_full) return draw_full_panel(bench, *panel, rest);
  if (panel != nullptr)
    draw_drawer(bench, *panel, cut_right(rest, drawer_width(bench, *panel, size.x)));
  if (bench.exercises.attempt) {
    draw_strip("exercise", cut_bottom(rest, std::min(heights.exercise, 0.7F * rest.height())),
               heights.exercise, draw_exercise_card, bench);
  }
  draw_workspace(bench, rest);
}

}  // namespace wg
