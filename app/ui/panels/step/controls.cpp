#include "core/text.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/panels/step/parts.hpp"

namespace wg {
namespace {

void draw_block_choice(Workbench& bench) {
  View& view = bench.scene.view;
  const Dim3 grid = bench.results().job()->plan.launches.at(bench.pass()).grid;
  const auto& stepping = stepper_of(bench).stepping;
  Index3 block = view.pixel && stepping ? stepping->block : chosen_block(view, grid);
  const auto side = [](const char* id, const char* format, int& index, int count) {
    return count > 1 && inline_slider(id, format, "The block to step; or click on the picture",
                                      index, 0, std::min(count - 1, INT_MAX / 2));
  };
  bool changed = side("step-block-x", "block x %d", block.x, grid.x);
  changed |= side("step-block-y", "block y %d", block.y, grid.y);
  changed |= side("step-block-z", "block z %d", block.z, grid.z);
  if (!changed) return;
  view.pixel.reset();
  view.step_block = {block.x, block.y};
  view.step_block_z = block.z;
}

void draw_moves(Workbench& bench) {
  const auto pair = [&](const std::string& name, const char* label) {
    const Shortcut& back = bench.shortcut("step-back-" + name);
    const Shortcut& on = bench.shortcut("step-on-" + name);
    const auto help = [](const Shortcut& each) { return each.help + "  (" + each.keys[0] + ")"; };
    if (name != "line" || stepper_fills_window(bench))
      flow(button_width("←") + button_width(label) + px(1));
    if (button(back.id, "←", help(back))) back.run(bench);
    ImGui::SameLine(0, px(1));
    if (button(on.id, label, help(on))) on.run(bench);
  };
  pair("line", "Line →");
  pair("warp", "Warp →");
  pair("barrier", "Barrier →");
  if (stepper_of(bench).cursor && !stepper_of(bench).cursor->faults().empty())
    pair("fault", "Fault →");
  if (!bench.scene.view.step_breakpoints.empty()) pair("breakpoint", "Breakpoint →");
  if (next_button("step-play", "Play",
                  "Move line by line, up to a fault, a breakpoint or the end  (.)",
                  stepper_of(bench).playing)) {
    toggle_stepper_play(bench);
  }
  if (!stepper_of(bench).playing) return;
  inline_slider("step-speed", "%d lines/s", "How fast it plays", stepper_of(bench).lines_per_second,
                1, 2000, true);
}

void draw_switches(Workbench& bench) {
  View& view = bench.scene.view;
  view.step_together ^=
      next_button("step-together", "All warps",
                  "Move all warps a line at a time, and not one after another", view.step_together);
  view.step_banks ^=
      next_button("step-banks", "Banks", "Lay shared memory out by its 32 banks", view.step_banks);
  view.step_optimised ^= next_button(
      "step-optimised", view.step_optimised ? "Optimized" : "Unoptimized",
      "The build on show. The unoptimized one (-G) keeps every branch and statement, and the "
      "optimized one is the one that is timed. Click to switch");
  const Inspection* pinned = view.pixel ? bench.results().inspection.get() : nullptr;
  if (pinned != nullptr && pinned->element &&
      next_button("step-to-writer", "Who wrote it?",
                  "Go to the thread that wrote the pinned element")) {
    go_to_writer_of(bench, *pinned->element);
  }
  if (!stepper_fills_window(bench) && bench.viewport.box.width() > 0 &&
      next_button("step-zoom", "Zoom", "Close in on the block in the picture")) {
    view = framing_block(bench, view);
  }
  const Shortcut& full = bench.shortcut("full");
  if (next_button(full.id, full.label, full.help + "  (" + full.keys[0] + ")",
                  stepper_fills_window(bench))) {
    full.run(bench);
  }
}

void draw_track(Workbench& bench) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(12)};
  ImGui::InvisibleButton("step-track", size);
  finish_control("step-track", "The block's run, with its barriers and faults. Drag to move");
  const Box box{corner.x, corner.y, corner.x + size.x, corner.y + size.y};
  fill({box.left, box.top + px(4), box.right, box.bottom - px(4)}, colours().raised);
  if (!stepper_of(bench).cursor) return;
  steps::Cursor& cursor = *stepper_of(bench).cursor;
  const double count = std::max<double>(std::ssize(cursor.order().entries), 1);
  if (ImGui::IsItemActive()) {
    const int before = cursor.position();
    const float share = std::clamp((ImGui::GetMousePos().x - box.left) / size.x, 0.0F, 1.0F);
    cursor.seek(static_cast<int>(std::lround(share * count)));
    if (cursor.position() != before) keep_stepper_place(bench);
  }
  const ImVec2 head = box.at(cursor.position() / count, 0.5);
  fill({box.left, box.top + px(4), head.x, box.bottom - px(4)}, colours().accent);
  const auto mark = [&](const std::vector<int>& positions, ImU32 colour) {
    float drawn = -FLT_MAX;
    for (const int position : positions) {
      const float x = box.at(position / count, 0).x;
      if (x < drawn + px(5)) continue;
      fill({x - px(1.5F), box.top, x + px(1.5F), box.bottom}, colour);
      drawn = x;
    }
  };
  mark(cursor.barriers(), waiting_colour);
  mark(cursor.faults(), fault_colour);
  dot(head, colours().text, 5);
}

std::string why_no_steps(const Workbench& bench) {
  const Job* job = bench.results().job();
  if (job != nullptr && !job->plan.refusal.empty()) return "No block starts. " + job->plan.refusal;
  if (bench.scene.setup.has_program() && job == nullptr)
    return why_no_launch(bench.results().program);
  const auto& stepping = stepper_of(bench).stepping;
  return stepping ? "This kernel cannot be stepped. " + stepping->problem : "Running the block…";
}

}  // namespace

void draw_step_controls(Workbench& bench) {
  if (stepper_fills_window(bench)) panel_title("Step");
  draw_moves(bench);
  draw_switches(bench);
  if (bench.results().shown) {
    draw_block_choice(bench);
    draw_pass_choice(bench);
  }
  draw_track(bench);
  if (!stepper_of(bench).cursor) return paragraph(why_no_steps(bench), Font::Prose, colours().dim);
  const Font font = stepper_fills_window(bench) ? Font::Large : Font::Prose;
  const std::string headline = step_headline(stepper_of(bench));
  const Box row = reserve(theme().fonts.size(font) - px(2));
  const bool fits = text_size(headline, font).x <= row.width();
  draw_text(row.at(0, 0.5), fits ? headline : fitted(headline, Font::Body, row.width()),
            fits ? font : Font::Body, colours().text, {0, 0.5F});
}

}  // namespace wg
