// The mouse on the picture: zoom, pan, wipe, hover and pin.
#include <algorithm>

#include "ui/canvas/canvas.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

void take_mouse(Workbench& bench, Extent span) {
  View& view = bench.scene.view;
  Viewport& viewport = bench.viewport;
  const Box& box = viewport.box;
  const ImGuiIO& io = ImGui::GetIO();
  const bool hovered = ImGui::IsItemHovered();
  const bool on_wipe =
      bench.shows_wipe() && std::abs(io.MousePos.x - box.at(view.wipe, 0).x) < px(10);
  bool& drags_wipe = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("wipe"));
  if (ImGui::IsItemActivated()) drags_wipe = on_wipe;
  if (hovered && on_wipe) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

  if (ImGui::IsItemActive() && drags_wipe) {
    view.wipe = std::clamp((io.MousePos.x - box.left) / box.width(), 0.0F, 1.0F);
  } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0)) {
    viewport.left -= io.MouseDelta.x / viewport.zoom;
    viewport.top -= io.MouseDelta.y / viewport.zoom;
    viewport.zoom_about(view, box.middle(), viewport.zoom);
  } else if (hovered && io.MouseWheel != 0) {
    viewport.zoom_about(view, io.MousePos, viewport.zoom * std::pow(1.25, io.MouseWheel));
  }

  if (!hovered || !span.contains(viewport.pixel_at(io.MousePos))) return;
  bench.viewport.hovered = viewport.pixel_at(io.MousePos);
  const bool stayed = io.MouseDragMaxDistanceSqr[0] < io.MouseDragThreshold * io.MouseDragThreshold;
  if (!ImGui::IsItemDeactivated() || !stayed || drags_wipe) return;
  view.pixel = view.pixel == bench.viewport.hovered ? std::nullopt : bench.viewport.hovered;
  if (view.pixel && view.panel == Panel::None && view.layout == WindowLayout::Explore)
    view.panel = Panel::Inspect;
}

void draw_wipe(const Workbench& bench) {
  const Box& box = bench.viewport.box;
  const ImVec2 foot = box.at(bench.scene.view.wipe, 1);
  const ImVec2 handle = box.at(bench.scene.view.wipe, 0.5);
  line({foot.x, box.top}, foot, colours().accent, 2);
  dot(handle, colours().accent, 9);
  dot(handle, colours().on_accent, 3);
  const auto tag = [&](const char* name, float side) {
    const float width = button_width(name);
    const float left = foot.x + side * (px(8) + width / 2) - width / 2;
    const Box chip{left, foot.y - px(34), left + width, foot.y - px(10)};
    fill(chip, faded(colours().panel, 0.9F), px(4));
    draw_text(chip.middle(), name, Font::Body, colours().text, {0.5F, 0.5F});
  };
  tag(bench.scene.a ? "A" : "Before", -1);
  tag(bench.scene.a ? "B" : "After", 1);
}

}  // namespace

void draw_canvas(Workbench& bench, const Box& box, const Box& room) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{0, 0});
  const Pane pane("canvas", box,
                  ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                      ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  bench.viewport.box = box;
  bench.viewport.hovered.reset();
  const Job* job = bench.results().job();
  if (job == nullptr || box.width() < 1 || box.height() < 1) return;

  const View& view = bench.scene.view;
  const bool frames_block = stepper_fills_window(bench);
  const Extent span = view.grid ? span_of(*job) : job->layout.size;
  const bool is_plot = job->layout.drawing == Drawing::Plot && job->layout.elements > 1;
  // A plot's figures stand to its left and below it.
  const Box within{room.left + px(is_plot ? 84 : 0), room.top, room.right,
                   room.bottom - px(is_plot ? 24 : 0)};
  const auto place = [&] {
    bench.viewport.place(frames_block && view.zoom == 0 ? framing_block(bench, view) : view, span,
                         within);
  };
  place();
  ImGui::InvisibleButton("picture", {box.width(), box.height()});
  take_mouse(bench, span);
  place();
  draw_canvas_marks(bench);
  if (bench.shows_wipe()) draw_wipe(bench);
}

}  // namespace wg
