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

/// The name that the mouse is on, in a line whose text starts at `left`. Empty for none.
std::string_view name_under_mouse(std::string_view code, float left) {
  const float x = ImGui::GetMousePos().x - left;
  for (std::size_t start = 0, end = 0; start < code.size(); start = end + 1) {
    for (end = start; end < code.size() && is_name_letter(code[end]);) ++end;
    if (x < text_size(code.substr(0, start), Font::Source).x) break;
    // What follows a dot is a member, as the `x` of `threadIdx.x` is.
    if (x < text_size(code.substr(0, end), Font::Source).x &&
        (start == 0 || code[start - 1] != '.'))
      return code.substr(start, end - start);
  }
  return {};
}

/// A line's number sets and clears a breakpoint, and a name in its text shows its values.
void take_mouse_on_line(Workbench& bench, std::string_view code, Place place, const Box& row,
                        float margin) {
  const float letter = text_size("m", Font::Source).x;
  const Box number{row.left + margin, row.top, row.left + margin + 4 * letter, row.bottom};
  std::vector<int>& breakpoints = bench.scene.view.step_breakpoints;
  const bool is_set = place.file == 0 && std::ranges::count(breakpoints, place.line) > 0;
  if (is_set)
    outline({number.left, number.top, number.right - letter / 2, number.bottom}, colours().accent,
            2);
  if (is_set) dot({number.left, number.middle().y}, colours().accent, 4.5F);
  if (ImGui::IsRectVisible({row.left, row.top + 1}, {row.left + 1, row.top + 2}) &&
      ImGui::IsRectVisible({row.left, row.bottom - 2}, {row.left + 1, row.bottom - 1})) {
    theme().controls[fmt::format("step-line:{}", place.line)] = {number.left, number.top,
                                                                 number.width(), number.height()};
  }
  if (!row.hovered()) return;
  if (ImGui::GetMousePos().x >= number.right) {
    const std::string help = variable_help(stepper_of(bench), name_under_mouse(code, number.right));
    if (!help.empty()) theme().hover.help = help;
  } else if (place.file == 0) {
    theme().hover.help =
        is_set ? "Click to clear this breakpoint" : "Click to set a breakpoint on this line";
    if (ImGui::IsMouseClicked(0) && std::erase(breakpoints, place.line) == 0)
      breakpoints.insert(std::ranges::upper_bound(breakpoints, place.line), place.line);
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
    if (!words.empty()) take_mouse_on_line(bench, words, {place.file, number}, row, px(52));
    draw_warps_on_line(
        moment, place.file, number,
        {row.left, row.top, row.left + px(48), row.top + theme().fonts.size(Font::Source)});
    // The text moves only when the line nears an edge, so that the eye can follow a loop.
    const float clear = std::min(px(20), window.height() / 5);
    if (number == place.line && std::exchange(stepper.has_moved, false) &&
        (row.top < window.top + clear || row.bottom > window.bottom - clear)) {
      // By whole lines, so that none is cut at the top.
      const float above = std::floor(window.height() / 2 / row.height()) * row.height();
      ImGui::SetScrollY(ImGui::GetScrollY() + row.top - window.top - above);
    }
  }
  ImGui::EndChild();
}

}  // namespace wg
