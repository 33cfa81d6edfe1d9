// The followed warp's variables, in words.
#include "observers/check/warps.hpp"
#include "ui/panels/step/parts.hpp"

namespace wg {
namespace {

/// "pixel" for "pixel.x".
std::string_view whole_name(const steps::VariableView& variable) {
  const std::string_view name = variable.source->name;
  return name.substr(0, name.find_first_of(".["));
}

std::string lane_values_text(const steps::Recording& recording, const steps::VariableView& variable,
                             int warp) {
  constexpr int lanes_a_line = 8;
  const std::string& name = variable.source->name;
  const LaneMask present = recording.lanes_of(warp);
  if (!variable.is_kept()) return "The compiler has kept no value for " + name + ".";
  if (variable.set == 0) return name + " has no value yet.";
  if (variable.is_same_in(present))
    return fmt::format("{} = {} in every lane of warp {}", name, value_text(recording, variable, 0),
                       warp);
  std::string text = fmt::format("{} in warp {}", name, warp);
  check::for_each_lane(present, [&](int lane) {
    text += lane % lanes_a_line == 0 ? fmt::format("\nlane {}:  ", lane) : ", ";
    text += has_lane(variable.set, lane) ? value_text(recording, variable, lane) : "?";
  });
  return text;
}

}  // namespace

bool names_variable(std::string_view code, const steps::VariableView& variable) {
  const std::string_view name = whole_name(variable);
  const auto in_word = [&](std::size_t at) { return at < code.size() && is_name_letter(code[at]); };
  for (std::size_t at = 0; (at = code.find(name, at)) != std::string_view::npos; ++at) {
    if (!in_word(at - 1) && !in_word(at + name.size())) return true;
  }
  return false;
}

std::string cell_text(const steps::Recording& recording, const steps::VariableView& variable,
                      int lane) {
  if (!has_lane(variable.set, lane)) return "?";
  if (variable.source->pointee_bytes == 0) return short_number(variable.number(lane), 4);
  const steps::Pointee pointee = pointee_of(recording, variable, lane);
  if (pointee.array == nullptr) return variable.bits[lane] == 0 ? "null" : "…";
  return short_number(static_cast<double>(pointee.index), 4);
}

std::string variable_help(const Stepper& stepper, std::string_view name) {
  constexpr int most_parts = 4;
  std::string text;
  int parts = 0;
  for (const steps::VariableView& variable : stepper.variables) {
    if (whole_name(variable) != name || ++parts > most_parts) continue;
    text += (text.empty() ? "" : "\n") +
            lane_values_text(stepper.recording(), variable, stepper.cursor->warp());
  }
  return text;
}

}  // namespace wg
