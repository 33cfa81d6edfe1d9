// The warps, and where each stands in the source.
#include "compile/source_file.hpp"
#include "ui/editor/code_view.hpp"
#include "ui/panels/step/parts.hpp"

namespace wg {
namespace {

constexpr std::array warp_colours{running_colour, waiting_colour, done_colour};
constexpr std::array warp_states{"running", "waiting", "done"};

void draw_warp_buttons(Workbench& bench) {
  const Stepper& stepper = stepper_of(bench);
  const int warps = stepper.recording().warps();
  text("Warps", Font::Body, colours().dim);
  const float width =
      std::clamp((ImGui::GetContentRegionAvail().x - px(50)) / warps - px(2), px(4), px(26));
  for (int i = 0; i < warps; ++i) {
    const steps::WarpView& warp = stepper.moment.warps[i];
    const auto state = static_cast<std::size_t>(warp.state);
    const std::string id = fmt::format("step-warp:{}", i);
    ImGui::SameLine(0, px(i == 0 ? 8 : 2));
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const Box box{at.x, at.y - px(1), at.x + width, at.y + px(18)};
    if (ImGui::InvisibleButton(id.c_str(), {width, px(18)})) {
      bench.scene.view.step_warp = i;
      bench.scene.view.step_after = 0;
    }
    finish_control(id, warp.step == nullptr
                           ? fmt::format("Warp {} has not started. Click to follow it", i)
                           : fmt::format("Warp {} is {}, at line {}. Click to follow it", i,
                                         warp_states.at(state), warp.step->line));
    const ImU32 colour = warp.step == nullptr ? colours().raised : warp_colours.at(state);
    fill(box, colour, px(3));
    draw_text(box.middle(), std::to_string(i), width < px(18) ? Font::Small : Font::Strong,
              ink_on(colour), {0.5F, 0.5F});
    if (i == stepper.cursor->warp()) outline(box, colours().text, 2);
  }
  ImGui::SameLine(0, px(8));
  if (ImGui::GetContentRegionAvail().x < px(230)) return ImGui::NewLine();
  ImGui::Dummy({0, 0});
  for (std::size_t i = 0; i < warp_states.size(); ++i) swatch(warp_colours[i], warp_states[i]);
}

/// "0–3,6".
std::string ranges_text(const std::vector<int>& numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ",", numbers[first]);
    if (last > first) text += fmt::format("–{}", numbers[last]);
  }
  return text;
}

void draw_warps_on_line(const steps::Moment& moment, int file, int line, const Box& margin) {
  std::array<std::vector<int>, warp_states.size()> by_state;
  for (int i = 0; i < std::ssize(moment.warps); ++i) {
    const steps::WarpView& warp = moment.warps[i];
    if (warp.step == nullptr || warp.step->file != file || warp.step->line != line) continue;
    by_state.at(static_cast<std::size_t>(warp.state)).push_back(i);
  }
  const auto chips = std::ranges::count(by_state, false, &std::vector<int>::empty);
  float left = margin.left;
  for (std::size_t state = 0; state < by_state.size(); ++state) {
    if (by_state[state].empty()) continue;
    const float width = margin.width() / static_cast<float>(chips);
    const Box chip{left, margin.top, left + width - px(2), margin.bottom};
    fill(chip, warp_colours[state], px(3));
    draw_text(chip.middle(), fitted(ranges_text(by_state[state]), Font::Strong, width),
              Font::Strong, ink_on(warp_colours[state]), {0.5F, 0.5F});
    left += width;
  }
}

}  // namespace

void draw_step_source(Workbench& bench) {
  constexpr int most_lines_away = 300;
  draw_warp_buttons(bench);
  Stepper& stepper = stepper_of(bench);
  const steps::Moment& moment = stepper.moment;
  const steps::Step* step = moment.fault != nullptr || stepper.followed().step == nullptr
                                ? moment.step
                                : stepper.followed().step;
  const Place place = step != nullptr ? Place{step->file, step->line} : stepper.recording().start;
  const SourceFile& file = stepper.recording().program->files.at(place.file);
  if (place.file != 0) remark("In " + file.name);

  begin_code("lines");
  const Box window{0, ImGui::GetWindowPos().y, 0,
                   ImGui::GetWindowPos().y + ImGui::GetWindowHeight()};

  int number = 0;
  for (const std::string_view words : lines_of(file.text)) {
    if (std::abs(++number - place.line) > most_lines_away || is_directive(words)) continue;
    const bool is_current = number == place.line && step != nullptr;
    const ImU32 background = faded(moment.fault != nullptr ? fault_colour : colours().accent, 0.3F);
    const Box row = code_line(words, number, px(52), is_current ? background : 0);
    draw_warps_on_line(
        moment, place.file, number,
        {row.left, row.top, row.left + px(54), row.top + theme().fonts.size(Font::Source)});
    // The text moves only when the line nears an edge, so that the eye can follow a loop.
    const float clear = std::min(px(20), window.height() / 5);
    if (number == place.line && std::exchange(stepper.has_moved, false) &&
        (row.top < window.top + clear || row.bottom > window.bottom - clear)) {
      ImGui::SetScrollHereY(0.5F);
    }
  }
  ImGui::EndChild();
}

}  // namespace wg
