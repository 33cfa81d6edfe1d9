#include "scene/values.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "planning/expression.hpp"

namespace wg {
namespace {

std::optional<double> number_in_range(const ParamSpec& spec, const std::string& given) {
  std::string text(trimmed(given));
  if (text.starts_with('+')) text.erase(0, 1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool read = error == std::errc{} && end == text.data() + text.size();
  return read && value >= spec.min && value <= spec.max ? std::optional(value) : std::nullopt;
}

std::optional<int> whole_in_range(const ParamSpec& spec, const std::string& text) {
  const auto value = number_in_range(spec, text);
  if (!value || *value != std::floor(*value)) return {};
  const int whole = static_cast<int>(*value);
  return spec.odd && whole % 2 == 0 ? std::nullopt : std::optional(whole);
}

/// Numbers with "x" or commas between them; none where one is not allowed.
std::vector<int> sides_in_range(const ParamSpec& spec, std::string text) {
  constexpr std::string_view times = "×";
  std::vector<int> sides;
  while (sides.size() < 3) {
    const std::size_t end = std::min(text.find_first_of("x,"), text.find(times));
    const auto side = whole_in_range(spec, text.substr(0, end));
    if (!side) break;
    sides.push_back(*side);
    if (end == std::string::npos) return sides;
    text.erase(0, end + (text[end] == times.front() ? times.size() : 1));
  }
  return {};
}

std::optional<Value> read(const ParamSpec& spec, std::string text) {
  if (std::holds_alternative<bool>(spec.initial)) {
    if (text == "on" || text == "true") return true;
    if (text == "off" || text == "false") return false;
    return {};
  }
  if (std::holds_alternative<int>(spec.initial)) return whole_in_range(spec, text);
  if (std::holds_alternative<Extent>(spec.initial)) {
    const std::vector<int> sides = sides_in_range(spec, text);
    return sides.size() == 2 ? std::optional(Extent{sides[0], sides[1]}) : std::nullopt;
  }
  if (std::holds_alternative<Dim3>(spec.initial)) {
    std::vector<int> sides = sides_in_range(spec, text);
    if (sides.empty()) return {};
    sides.resize(3, 1);
    return Dim3{sides[0], sides[1], sides[2]};
  }
  if (std::holds_alternative<double>(spec.initial)) {
    std::ranges::replace(text, ',', '.');
    return number_in_range(spec, text);
  }
  if (std::ranges::find(spec.choices, text) == spec.choices.end()) return {};
  return text;
}

}  // namespace

Value parse_value(const ParamSpec& spec, const std::string& text) {
  if (auto value = read(spec, lower_case(std::string(trimmed(text))))) return *value;
  throw OptionError(spec.name, "\"" + text + "\" is not allowed; use " + allowed_text(spec));
}

std::string value_text(const Value& value) {
  if (const auto* on = std::get_if<bool>(&value)) return *on ? "on" : "off";
  if (const auto* whole = std::get_if<int>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return shortest(*real);
  if (const auto* size = std::get_if<Extent>(&value)) return to_text(*size);
  if (const auto* block = std::get_if<Dim3>(&value)) return to_text(*block);
  return std::get<std::string>(value);
}

std::string allowed_text(const ParamSpec& spec) {
  if (std::holds_alternative<bool>(spec.initial)) return "on or off";
  if (std::holds_alternative<std::string>(spec.initial)) return either(spec.choices);
  const auto bound = [](double value) {
    return value == std::floor(value) ? fixed(value, 0) : shortest(value);
  };
  const std::string range = " from " + bound(spec.min) + " to " + bound(spec.max);
  if (std::holds_alternative<double>(spec.initial)) return "a number" + range;
  if (std::holds_alternative<int>(spec.initial)) {
    return (spec.odd ? "an odd number" : "a whole number") + range;
  }
  if (std::holds_alternative<Dim3>(spec.initial))
    return "WxH; for a kernel file also W or WxHxD; each" + range;
  return (spec.min == 0 ? "X,Y, each" : "WxH, each") + range;
}

int index_in(const std::vector<std::string>& names, const Value& value) {
  return static_cast<int>(std::ranges::find(names, std::get<std::string>(value)) - names.begin());
}

}  // namespace wg
