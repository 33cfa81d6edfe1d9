// The followed warp's 32 lanes, and under each its variables and what it loads and stores.
#include <bit>

#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "model/requests.hpp"
#include "observers/check/names.hpp"
#include "ui/panels/step/parts.hpp"

namespace wg {
namespace {

constexpr int most_channels = 4;
constexpr float figure_height = 15.5F;
constexpr float lane_height = 18;
constexpr float caption_height = 18;
constexpr std::array verbs{"loads", "stores", "leaves"};  ///< by `AccessKind`

int lanes_across(float width) {
  return width >= px(1000) ? warp_size : warp_size / 2;
}

const char* verb_of(const steps::Touch& touch) {
  return verbs.at(static_cast<std::size_t>(touch.kind));
}

/// A line of the table: a label, and a cell for each of the lanes from `first` on.
struct LaneLine {
  Box box;
  int first = 0;
  int count = 0;

  float label_width() const { return std::min(px(112), box.width() / 3); }
  Box cell(int lane) const {
    const float width = (box.width() - label_width()) / static_cast<float>(count);
    const float left = box.left + label_width() + width * static_cast<float>(lane - first);
    return {std::round(left), box.top, std::round(left + width) - 1, box.bottom - 1};
  }
  void label(const std::string& words, ImU32 colour) const {
    const Font font = text_size(words, Font::Body).x < label_width() ? Font::Body : Font::Small;
    draw_text(box.at(0, 0.5), fitted(words, font, label_width()), font, colour, {0, 0.5F});
  }
  template <class Text>
  void figures(LaneMask lanes, ImU32 colour, Text text_of) const {
    for (int lane = first; lane < first + count; ++lane) {
      if (!has_lane(lanes, lane)) continue;
      const std::string words = text_of(lane);
      const bool fits = text_size(words, Font::Body).x < cell(lane).width();
      fill(cell(lane), colour);
      draw_text(cell(lane).middle(), words, fits ? Font::Body : Font::Small, ink_on(colour),
                {0.5F, 0.5F});
    }
  }
};

/// How many times the fewest wavefronts a shared access takes.
int conflict_ways(const steps::Touch& touch, const steps::Array& array) {
  std::array<std::uint32_t, warp_size> offsets = touch.offsets;
  unsigned bytes = std::min(std::bit_floor(touch.bytes), 16U);
  for (std::uint32_t& offset : offsets) {
    offset += array.start;
    while (offset % bytes != 0) bytes /= 2;
  }
  constexpr std::array kinds{RequestKind::SharedLoad, RequestKind::SharedStore,
                             RequestKind::SharedAtomic};
  const Cost cost =
      cost_of(kinds.at(static_cast<std::size_t>(touch.kind)), touch.lanes, bytes, offsets);
  return divide_up(cost.actual, std::max(cost.least, 1));
}

/// Draws one line of figures, in each band of lanes.
using FigureLine = std::function<void(const LaneLine&)>;

/// An element that the user has clicked.
struct ClickedElement {
  int array = -1;
  std::int64_t offset = 0;
};

void add_touch_lines(const Workbench& bench, const steps::Touch& touch, ClickedElement& clicked,
                     std::vector<FigureLine>& lines) {
  const steps::Recording& recording = stepper_of(bench).recording();
  const steps::Array& array = recording.arrays.at(touch.array);
  // Long indices do not fit a cell, so the label takes what they have in common.
  const auto [lowest, highest] = std::ranges::minmax(touch.offsets);
  const std::int64_t base =
      highest / array.element_bytes < 10'000 ? 0 : lowest / array.element_bytes;
  const bool shows_banks = bench.scene.view.step_banks && array.is_shared();
  lines.emplace_back([&, base, shows_banks](const LaneLine& line) {
    line.label(shows_banks             ? array.name + ", bank"
               : array.has_two_indices ? array.name + "[ ][ ]"
               : base == 0             ? array.name + "[ ]"
                                       : fmt::format("{}[{}+ ]", array.name, base),
               colours().text);
    line.figures(touch.lanes, colours().raised, [&](int lane) {
      const std::int64_t index = touch.offsets[lane] / array.element_bytes;
      if (shows_banks) return std::to_string(array.bank_at(touch.offsets[lane]));
      return array.has_two_indices
                 ? fmt::format("{},{}", index / array.columns, index % array.columns)
                 : short_number(static_cast<double>(index - base), 4);
    });
  });
  const int ways = array.is_shared() ? conflict_ways(touch, array) : 1;
  for (int channel = 0; channel + 1 < lane_lines_of(touch); ++channel) {
    lines.emplace_back([&, ways, channel](const LaneLine& line) {
      if (channel == 0 && ways > 1) {
        line.label(fmt::format("{}-way conflict", ways), colours().warning);
      } else if (channel == 0) {
        line.label(verb_of(touch), colours().dim);
      }
      line.figures(touch.lanes, colour_of(touch.kind), [&](int lane) {
        if (touch.kind == AccessKind::Load && line.cell(lane).hovered()) {
          theme().hover.help =
              "A click goes to the thread that wrote " + array.element_at(touch.offsets[lane]);
          if (ImGui::IsMouseClicked(0)) clicked = {touch.array, touch.offsets[lane]};
        }
        return short_number(recording.values_of(touch, lane).at(channel), 4);
      });
    });
  }
}

void draw_variable_line(const Stepper& stepper, const steps::VariableView& variable,
                        const LaneLine& line) {
  const steps::Recording& recording = stepper.recording();
  const std::string& name = variable.source->name;
  const bool is_pointer = variable.source->pointee_bytes > 0 && variable.set != 0;
  const steps::Array* pointee =
      is_pointer ? pointee_of(recording, variable, check::first_lane(variable.set)).array : nullptr;
  line.label(pointee != nullptr ? name + " = " + pointee->name + " +" : name, colours().text);
  const auto text_of = [&](int lane) {
    if (line.cell(lane).hovered() && has_lane(variable.set, lane))
      theme().hover.help =
          fmt::format("{} = {} in lane {}", name, value_text(recording, variable, lane), lane);
    return cell_text(recording, variable, lane);
  };
  line.figures(recording.lanes_of(stepper.cursor->warp()) & ~variable.changed, colours().raised,
               text_of);
  line.figures(variable.changed, store_colour, text_of);
  theme().controls["variable:" + name] = {line.box.left, line.box.top, line.box.width(),
                                          line.box.height()};
}

/// "col = 16 … 31", from the first lane that has a value to the last.
std::string range_text(const steps::Recording& recording, const steps::VariableView& variable) {
  if (variable.set == 0) return variable.source->name + " = ?";
  return fmt::format("{} = {} … {}", variable.source->name,
                     value_text(recording, variable, std::countr_zero(variable.set)),
                     value_text(recording, variable, std::bit_width(variable.set) - 1));
}

/// The variables that get a line of their own. What is the same in every lane is written out in
/// `same` instead, if it is a parameter or if there are more variables than `room`.
std::vector<const steps::VariableView*> variables_by_lane(const Stepper& stepper, std::size_t room,
                                                          std::string& same) {
  const steps::Recording& recording = stepper.recording();
  const LaneMask present = recording.lanes_of(stepper.cursor->warp());
  std::vector<const steps::VariableView*> lined;
  for (const steps::VariableView& variable : stepper.variables) {
    const ptx::SourceVariable& source = *variable.source;
    // A pointer that a kernel is given, and leaves as it is, says no more than its name.
    const bool is_plain = source.is_parameter && source.pointee_bytes > 0 &&
                          variable.is_same_in(present) &&
                          pointee_of(recording, variable, 0).index == 0;
    if (variable.is_kept() && !is_plain) lined.push_back(&variable);
  }
  const auto write_out = [&](auto is_chosen) {
    std::string written;
    std::erase_if(lined, [&](const steps::VariableView* variable) {
      if (!variable->is_same_in(present) || !is_chosen(*variable->source)) return false;
      written +=
          fmt::format("{} = {}    ", variable->source->name, value_text(recording, *variable, 0));
      return true;
    });
    same.insert(0, written);
  };
  write_out(
      [](const ptx::SourceVariable& source) { return source.is_parameter || source.constant; });
  if (lined.size() > room) write_out([](const ptx::SourceVariable& /*source*/) { return true; });
  if (lined.size() <= room) return lined;
  // Those of the line that has just run come first, and then the newest.
  const steps::Step& step = *stepper.followed().step;
  const std::vector<std::string_view> code = lines_of(recording.program->files.at(step.file).text);
  std::ranges::reverse(lined);
  std::ranges::stable_sort(lined, {}, [&](const steps::VariableView* variable) {
    return variable->changed != 0 ? 0
           : step.line <= std::ssize(code) && step.line > 0 &&
                   names_variable(code[step.line - 1], *variable)
               ? 1
               : 2;
  });
  return lined;
}

/// Its state's name and colour.
std::pair<const char*, ImU32> lane_state(const steps::WarpView& warp, int lane) {
  if (has_lane(warp.exited, lane)) return {"exited", done_colour};
  if (has_lane(warp.waiting, lane)) return {"waiting", waiting_colour};
  if (warp.step == nullptr) return {"not started", colours().raised};
  if (has_lane(warp.step->lanes, lane)) return {"active", running_colour};
  return {"masked", colours().raised};
}

void draw_states(const Stepper& stepper, const LaneLine& line) {
  const int warp = stepper.cursor->warp();
  const steps::StepFault* fault = stepper.moment.fault;
  line.label(line.first == 0 ? fmt::format("Warp {}, lane", warp) : "", colours().text);
  for (int lane = line.first; lane < line.first + line.count; ++lane) {
    if (!has_lane(stepper.recording().lanes_of(warp), lane)) continue;
    const bool is_at_fault = fault != nullptr && fault->thread == warp * warp_size + lane;
    const ImU32 colour = is_at_fault ? fault_colour : lane_state(stepper.followed(), lane).second;
    const Box cell = line.cell(lane);
    fill(cell, colour, px(3));
    if (stepper.thread == warp * warp_size + lane) outline(cell, colours().text, 2);
    if (ImGui::IsRectVisible({cell.left, cell.bottom - 1}, cell.max()))
      theme().controls[fmt::format("lane:{}", lane)] = {cell.left, cell.top, cell.width(),
                                                        cell.height()};
    if (colour == done_colour) {
      wg::line(cell.at(0.2, 0.8), cell.at(0.8, 0.2), IM_COL32_WHITE, 2);
    } else {
      draw_text(cell.middle(), std::to_string(lane), Font::Strong,
                colour == colours().raised ? colours().dim : ink_on(colour), {0.5F, 0.5F});
    }
  }
}

/// "30 active, 2 masked".
std::string lane_totals(const Stepper& stepper) {
  std::map<std::string_view, int> counts;
  check::for_each_lane(stepper.recording().lanes_of(stepper.cursor->warp()),
                       [&](int lane) { ++counts[lane_state(stepper.followed(), lane).first]; });
  std::string text;
  for (const auto& [state, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, state);
  }
  return text;
}

std::string lane_sentence(const Stepper& stepper, std::span<const steps::Touch> touches, int lane) {
  const steps::Recording& recording = stepper.recording();
  std::string text;
  for (const steps::Touch& touch : touches) {
    if (!has_lane(touch.lanes, lane)) continue;
    const steps::Array& array = recording.arrays.at(touch.array);
    text += fmt::format("{} {} {} =", text.empty() ? "" : ";", verb_of(touch),
                        array.element_at(touch.offsets[lane]));
    for (const double value : recording.values_of(touch, lane)) {
      text += value == std::round(value) && std::abs(value) < 1e15 ? fmt::format(" {:.0f}", value)
                                                                   : fmt::format(" {:.4g}", value);
    }
  }
  const int thread = stepper.cursor->warp() * warp_size + lane;
  const bool is_at_fault =
      stepper.moment.fault != nullptr && stepper.moment.fault->thread == thread;
  if (is_at_fault) text.insert(0, text.empty() ? " is at fault" : " is at fault, and");
  if (text.empty()) text = fmt::format(": {}", lane_state(stepper.followed(), lane).first);
  return fmt::format("Lane {}, {}{}", lane, check::thread_name(recording.launch, thread), text);
}

}  // namespace

int lane_lines_of(const steps::Touch& touch) {
  return 1 + std::min(static_cast<int>(touch.bytes) / bytes_of(touch.scalar), most_channels);
}

float step_lanes_height(float width, int lines) {
  const float bands = lanes_across(width - px(24)) == warp_size ? 1 : 2;
  return std::ceil(px(7 + caption_height + figure_height) +
                   bands * px(lane_height + static_cast<float>(lines) * figure_height + 2));
}

void draw_step_lanes(Workbench& bench) {
  constexpr std::size_t most_touches = 64;
  Stepper& stepper = stepper_of(bench);
  const steps::Step* step = stepper.followed().step;
  const LaneMask present = stepper.recording().lanes_of(stepper.cursor->warp());
  std::span<const steps::Touch> touches;
  if (step != nullptr) touches = stepper.recording().touches_of(*step);
  touches = touches.first(std::min(touches.size(), most_touches));

  // Both bands of lanes always show. Their lines scroll together where not all fit.
  const int across = lanes_across(ImGui::GetWindowWidth());
  const float band_height = (ImGui::GetWindowHeight() - px(caption_height + figure_height)) *
                            static_cast<float>(across) / warp_size;
  const int room =
      std::max(static_cast<int>((band_height - px(lane_height + 2)) / px(figure_height)), 0);
  std::vector<FigureLine> lines;
  ClickedElement clicked;
  for (const steps::Touch& touch : touches) add_touch_lines(bench, touch, clicked, lines);
  std::string same;
  const auto variables =
      variables_by_lane(stepper, std::max<std::ptrdiff_t>(room - std::ssize(lines), 0), same);
  // Where room is short, the accesses follow the first few variables and those that just changed.
  const bool all_fit = std::ssize(variables) + std::ssize(lines) <= room;
  std::ptrdiff_t before_accesses = 0;
  for (const steps::VariableView* variable : variables) {
    const bool goes_first = all_fit || variable->changed != 0 || before_accesses < room / 3;
    lines.insert(
        goes_first ? lines.begin() + before_accesses++ : lines.end(),
        [&, variable](const LaneLine& line) { draw_variable_line(stepper, *variable, line); });
  }
  const int hidden = std::max(static_cast<int>(lines.size()) - room, 0);
  if (ImGui::IsWindowHovered())
    stepper.first_lane_line -= static_cast<int>(std::lround(ImGui::GetIO().MouseWheel));
  stepper.first_lane_line = std::clamp(stepper.first_lane_line, 0, hidden);

  // Those that are scrolled out of sight still show by name.
  for (std::ptrdiff_t i = std::ssize(variables) - 1, last = std::ssize(lines) - 1;
       i >= before_accesses && last >= stepper.first_lane_line + room; --i, --last)
    same.insert(0, range_text(stepper.recording(), *variables[i]) + "    ");

  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{0, 0});
  const Box caption = reserve(px(caption_height));
  const Box note = reserve(px(figure_height));
  const steps::StepFault* fault = stepper.moment.fault;
  int chosen = stepper.thread ? *stepper.thread % warp_size
               : fault != nullptr && fault->thread / warp_size == stepper.cursor->warp()
                   ? fault->thread % warp_size
               : step != nullptr ? check::first_lane(step->lanes)
                                 : 0;
  for (int first = 0; first < warp_size && has_lane(present, first); first += across) {
    const LaneLine states{reserve(px(lane_height)), first, across};
    draw_states(stepper, states);
    for (const FigureLine& draw :
         std::span(lines).subspan(stepper.first_lane_line, lines.size() - hidden))
      draw({reserve(px(figure_height)), first, across});
    const float bottom = reserve(px(2)).bottom;
    for (int lane = first; lane < first + across && has_lane(present, lane); ++lane) {
      Box column = states.cell(lane);
      column.bottom = bottom;
      if (column.hovered()) chosen = lane;
    }
  }
  ImGui::PopStyleVar();

  const auto draw_pair = [](const Box& box, const std::string& left, const std::string& right,
                            Font font) {
    const float width = box.width() - text_size(right, font).x - px(16);
    draw_text(box.min(), fitted(left, font, width), font, colours().text);
    draw_text(box.at(1, 0), right, font, colours().dim, {1, 0});
    if (box.hovered()) theme().hover.help = left;
  };
  draw_pair(caption, lane_sentence(stepper, touches, chosen), lane_totals(stepper), Font::Body);
  if (!stepper.recording().program->as_written)
    same = "Only the unoptimized build from NVRTC shows variables.";
  draw_pair(note, same, hidden > 0 ? fmt::format("Scroll for {} more", hidden) : "", Font::Small);
  if (clicked.array >= 0) go_to_writer_in_block(bench, clicked.array, clicked.offset);
}

}  // namespace wg
