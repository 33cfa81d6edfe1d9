#include "ui/shell/layout.hpp"

#include <algorithm>

#include "ui/canvas/canvas.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/shell/parts.hpp"

namespace wg {
namespace {

/// A panel that fills the window hides the bar, and with it the mouse's way back.
void draw_way_back(Workbench& bench) {
  ImGui::Dummy(
      {std::max(ImGui::GetContentRegionAvail().x - button_width("Maximize") - px(8), 0.0F), 0});
  shortcut_button(bench, "full");
}

void draw_maximised(Workbench& bench, const Box& box, bool is_new) {
  const Panel panel = bench.scene.view.panel;
  bench.panels.in_sight = {panel};
  if (panel == Panel::Step) {
    const Box picture = draw_full_stepper(bench, box);
    return picture.width() >= 1 ? draw_canvas(bench, picture, picture) : Stage::hide(bench);
  }
  Stage::hide(bench);
  const Pane pane("drawer", box);
  if (is_new) ImGui::SetScrollY(0);
  draw_panel(bench, panel);
}

/// As a slide, with margins that keep its lines short.
void draw_text_step(Workbench& bench, const Box& box) {
  const Pane ground("slide", box,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  const float side = std::max((box.width() - px(820)) / 2, 0.0F);
  const Pane pane("lesson",
                  {box.left + side, box.top + 0.15F * box.height(), box.right - side, box.bottom});
  draw_lesson_card(bench);
}

}  // namespace

void WindowParts::draw(Workbench& bench) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  Box rest{0, 0, size.x, size.y};
  const WindowMode mode = bench.mode;
  if (!mode.presenting && !bench.is_maximised())
    toolbar_.draw_above(rest, [&] { draw_toolbar(bench); });
  if (bench.lecture && bench.lecture->is_only_text(bench.scene)) {
    dock_.skip_frame();
    bench.panels.in_sight.clear();
    Stage::hide(bench);
    draw_text_step(bench, rest);
    return draw_messages(bench, rest);
  }
  if (bench.lecture || mode.welcoming) {
    lesson_.draw_below(rest, 0.42F,
                       [&] { bench.lecture ? draw_lesson_card(bench) : draw_welcome(bench); });
  }
  if (bench.is_maximised() && !mode.presenting && !bench.lecture &&
      bench.scene.view.panel != Panel::Step) {
    way_back_.draw_below(rest, 1, [&] { draw_way_back(bench); });
  }
  const Panel alone = bench.is_maximised() ? bench.scene.view.panel : Panel::None;
  const bool is_new = std::exchange(maximised_, alone) != alone;
  if (alone != Panel::None) {
    dock_.skip_frame();
    draw_maximised(bench, rest, is_new);
    return draw_messages(bench, rest);
  }
  if (bench.exercises.attempt)
    exercise_.draw_below(rest, 0.45F, [&] { draw_exercise_card(bench); });
  dock_.draw(bench, rest, stage_);
  // Messages lie on the picture where there is room for them.
  const Box& picture = bench.viewport.box;
  draw_messages(bench, picture.width() >= px(240) && picture.height() >= px(120) ? picture : rest);
}

}  // namespace wg
