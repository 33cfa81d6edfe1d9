// Where the parts of the stepper lie, beside the picture or over the whole window.
#include "ui/panels/panels.hpp"
#include "ui/panels/step/parts.hpp"
#include "ui/widgets/prose.hpp"

namespace wg {
namespace {

/// The parts of `box` before and after `length` from its top, or from its left.
std::pair<Box, Box> split_down(const Box& box, float length) {
  const float at = std::clamp(std::round(box.top + length), box.top, box.bottom);
  return {{box.left, box.top, box.right, at}, {box.left, at, box.right, box.bottom}};
}
std::pair<Box, Box> split_across(const Box& box, float length) {
  const float at = std::clamp(std::round(box.left + length), box.left, box.right);
  return {{box.left, box.top, at, box.bottom}, {at, box.top, box.right, box.bottom}};
}

/// Returns the height that it took.
float draw_part(Workbench& bench, const char* id, const Box& box, const std::function<void()>& draw,
                ImGuiWindowFlags flags = 0) {
  std::optional<Pane> pane;
  if (stepper_of(bench).is_full) {
    pane.emplace(id, box, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  }
  ImGui::SetCursorScreenPos({box.left + px(12), box.top + px(5)});
  ImGui::BeginChild(
      id, {std::max(box.width() - px(24), 1.0F), std::max(box.height() - px(6), 1.0F)}, 0, flags);
  draw();
  const float height = std::ceil(ImGui::GetCursorPosY() + px(2));
  ImGui::EndChild();
  finish_control(id, {});
  return height;
}

/// Parts that depend on `height` are placed anew in the next frame.
void note_height(Stepper& stepper, float& height, float needed) {
  if (std::exchange(height, needed) != needed) stepper.has_moved = true;
}

/// For the row of warps, ten lines of code, and a scroll bar.
float least_source_height() {
  return px(42) + 10.2F * theme().fonts.size(Font::Source);
}

void draw_source_and_fault(Workbench& bench, const Box& box) {
  Stepper& stepper = stepper_of(bench);
  const steps::StepFault* fault = stepper.moment.fault;
  const float room = std::max(box.height() - least_source_height(), px(24));
  const float height = fault != nullptr ? std::min(stepper.fault_height, room) : 0;
  const auto [source, message] = split_down(box, box.height() - height);
  draw_part(bench, "step-source", source, [&] { draw_step_source(bench); });
  if (fault == nullptr) return;
  const auto draw = [&] {
    prose(kind_name(fault->kind) + ": " + fault->message, Font::Body, colours().fault);
  };
  note_height(stepper, stepper.fault_height, draw_part(bench, "step-fault", message, draw) + px(4));
}

/// Returns the room that is left for the picture.
Box draw_parts(Workbench& bench, const Box& box) {
  Stepper& stepper = stepper_of(bench);
  const bool full = stepper.is_full = stepper_fills_window(bench);
  const auto [controls, rest] = split_down(box, std::max(stepper.controls_height, px(40)));
  note_height(stepper, stepper.controls_height,
              draw_part(
                  bench, "step-controls", controls, [&] { draw_step_controls(bench); },
                  ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse));
  if (!stepper.cursor) return rest;

  const bool has_grids =
      std::ranges::any_of(stepper.recording().arrays, [&](const steps::Array& array) {
        return array.is_drawn() && !is_on_canvas(*stepper.stepping->job, array);
      });
  // The source has its ten lines first, and the lanes get what the memory can spare.
  const float for_fault =
      stepper.moment.fault != nullptr ? std::min(stepper.fault_height, px(64)) : 0;
  const float least_memory = full ? 0 : px(has_grids ? 72 : 34);
  const float lanes_height = std::clamp(
      rest.height() - least_source_height() - least_memory - for_fault,
      step_lanes_height(rest.width(), 0), step_lanes_height(rest.width(), stepper.most_lane_lines));
  const auto [upper, lanes] = split_down(rest, rest.height() - lanes_height);
  Box source;
  Box memory;
  Box picture;
  if (full) {
    const float for_code = px(76) + (taught_columns + 5) * text_size("m", Font::Source).x;
    std::tie(source, picture) =
        split_across(upper, std::clamp(for_code, 0.49F * upper.width(), 0.68F * upper.width()));
    // A plot says no more than its array's grid does.
    const float share = stepper.stepping->job->layout.drawing == Drawing::Plot ? 1 : 0.6F;
    std::tie(memory, picture) = !has_grids ? split_down(picture, px(34))
                                : picture.width() < px(500)
                                    ? split_down(picture, share * picture.height())
                                    : split_across(picture, share * picture.width());
  } else {
    std::tie(source, memory) = split_down(
        upper, std::max(least_source_height() + for_fault,
                        has_grids ? 0.55F * upper.height() : upper.height() - least_memory));
  }
  draw_source_and_fault(bench, source);
  draw_part(
      bench, "step-memory", memory, [&] { draw_step_memory(bench); }, ImGuiWindowFlags_NoScrollbar);
  draw_part(
      bench, "step-lanes", lanes, [&] { draw_step_lanes(bench); },
      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  return picture;
}

class StepPanel final : public SidePanel {
 public:
  float width() const override { return code_panel_width; }
  void ask(RequestedResults& requested) const override {
    requested.wants_steps = true;
    requested.writer_of = stepper.sought_writer;
  }
  bool advance() override { return stepper.wants_toggle = true; }
  void start_scene() override {
    stepper.playing = false;
    stepper.sought_fault.reset();
    stepper.sought_writer.reset();
  }

  void draw(Workbench& bench) override {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    draw_parts(bench, {corner.x - px(12), corner.y - px(5), corner.x + room.x + px(12),
                       corner.y + room.y});
  }

  Stepper stepper;
};

}  // namespace

std::unique_ptr<SidePanel> make_step_panel() {
  return std::make_unique<StepPanel>();
}

Stepper& stepper_of(const Workbench& bench) {
  return static_cast<StepPanel&>(*bench.panels.at(Panel::Step)).stepper;
}

Box draw_full_stepper(Workbench& bench, const Box& box) {
  return draw_parts(bench, box);
}

}  // namespace wg
