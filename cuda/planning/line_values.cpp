#include "planning/line_values.hpp"

#include <algorithm>
#include <cctype>

#include "core/text.hpp"

namespace wg {
namespace {

constexpr const char* buffer_words =
    "use [result] [picture, mirrored, transposed, random, zeros, ones, ramp, values 1 2 1, "
    "file a.npy or scratch] [gray, rgb or rgba], then [count] or [rows][columns], and for a "
    "texture "
    "[linear] [normalized] [clamp, border, wrap or mirror]";

/// The first word of `text`, which then loses it.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t["));
  text = trimmed(text.substr(word.size()));
  return word;
}

/// 0 where it is none of them.
template <class Names>
int place_among(const Names& names, std::string_view word) {
  const std::string lower = lower_case(std::string(word == "grey" ? "gray" : word));
  const auto found = std::ranges::find(names, lower);
  return found == names.end() ? 0 : static_cast<int>(found - names.begin());
}

bool is_buffer_word(std::string_view word) {
  return lower_case(std::string(word)) == "result" || place_among(data_names, word) != 0 ||
         place_among(form_names, word) != 0;
}

bool starts_buffer_part(std::string_view text) {
  return text.starts_with('[') || is_buffer_word(take_word(text));
}

void read_data(std::string_view& text, BufferValue& buffer) {
  if (buffer.data == Data::File) {
    const std::size_t end = lower_case(std::string(text)).find(".npy");
    if (end == std::string::npos) throw LineError("file takes the name of a .npy file");
    const bool quoted = text.starts_with('"') && text.substr(end + 4).starts_with('"');
    buffer.file = text.substr(0, end + 4).substr(quoted ? 1 : 0);
    text = trimmed(text.substr(end + (quoted ? 5 : 4)));
  }
  if (buffer.data != Data::Values) return;
  while (!text.empty() && !starts_buffer_part(text)) {
    std::string_view word = take_word(text);
    if (word.ends_with(',')) word.remove_suffix(1);
    buffer.values.emplace_back(word);
  }
  if (buffer.values.empty()) throw LineError("values takes numbers, as in \"values 1 2 1\"");
}

constexpr std::array address_mode_names{"wrap", "clamp", "mirror", "border"};

/// False where `word` is none of a texture's.
bool read_texture_mode(const std::string& word, BufferValue& buffer) {
  TextureModes modes = buffer.texture_modes.value_or(clamping_modes);
  if (const auto* found = std::ranges::find(address_mode_names, word);
      found != address_mode_names.end()) {
    modes.address.fill(static_cast<AddressMode>(found - address_mode_names.begin()));
  } else if (word == "linear") {
    modes.filters = true;
  } else if (word == "normalized") {
    modes.normalized_coordinates = true;
  } else {
    return false;
  }
  buffer.texture_modes = modes;
  return true;
}

BufferValue read_buffer(std::string_view text) {
  BufferValue buffer;
  while (!text.empty()) {
    if (text.starts_with('[')) {
      const std::size_t end = text.find(']');
      if (end == std::string_view::npos) throw LineError("a \"[\" has no \"]\"");
      if (buffer.extent.size() == 2) throw LineError("use [count] or [rows][columns]");
      buffer.extent.emplace_back(text.substr(1, end - 1));
      text = trimmed(text.substr(end + 1));
      continue;
    }
    const std::string word(take_word(text));
    const auto data = static_cast<Data>(place_among(data_names, word));
    const auto form = static_cast<Form>(place_among(form_names, word));
    if (lower_case(word) == "result") {
      buffer.is_result = true;
    } else if (data != Data::None && buffer.data == Data::None) {
      buffer.data = data;
      read_data(text, buffer);
    } else if (form != Form::None && buffer.form == Form::None) {
      buffer.form = form;
    } else if (!read_texture_mode(lower_case(word), buffer)) {
      throw LineError("\"" + word + "\" is not allowed here; " + buffer_words);
    }
  }
  return buffer;
}

/// Whether `text` ended in `word`, which it then loses.
bool take_last_word(std::string_view& text, std::string_view word) {
  const std::size_t space = text.find_last_of(" \t");
  if (space == std::string_view::npos || lower_case(std::string(text.substr(space + 1))) != word) {
    return false;
  }
  text = trimmed(text.substr(0, space));
  return true;
}

}  // namespace

NumberValue read_number(std::string_view text) {
  const std::size_t in = text.rfind(" in ");
  if (in == std::string_view::npos) return {Expression(text)};
  const std::string_view range = text.substr(in + 4);
  const std::size_t dots = range.find("..");
  const auto end = [&](std::string_view part) {
    const auto number = dots == std::string_view::npos ? std::nullopt : Expression(part).literal();
    if (!number) throw LineError("a range is two numbers, as in \"3 in 0..31\"");
    return *number;
  };
  const Number least = end(range.substr(0, dots));
  NumberValue value{Expression(text.substr(0, in)), {{least, end(range.substr(dots + 2))}}};
  const std::optional<Number> start = value.expression.literal();
  if (!start) throw LineError("a slider starts at a plain number, as in \"3 in 0..31\"");
  if (start->value < least.value || start->value > value.range->most.value) {
    throw LineError(to_text(*start) + " is outside " + std::string(trimmed(range)));
  }
  return value;
}

ArgValue read_arg(std::string_view text) {
  text = trimmed(text);
  if (starts_buffer_part(text)) return read_buffer(text);
  try {
    return read_number(text);
  } catch (const LineError& error) {
    throw LineError(error.what() + std::string("; for a pointer, ") + buffer_words);
  }
}

BlockValue read_block(std::string_view text) {
  BlockValue block;
  text = trimmed(text);
  block.is_fixed = take_last_word(text, "fixed");
  block.is_whole_warps = take_last_word(text, "warps");
  block.is_flat = take_last_word(text, "flat") || block.is_whole_warps;
  try {
    block.sides = read_sides(text);
  } catch (const LineError& error) {
    throw LineError(error.what() + std::string("; a block is like 256, 32x8, 8x8x4 or TILE, TILE, "
                                               "and \"fixed\" may follow"));
  }
  return block;
}

std::vector<Expression> read_sides(std::string_view text) {
  std::string listed(text);
  constexpr std::string_view times = "×";
  for (std::size_t at = 0, found = 0; found < 3 && (at = listed.find(times)) != listed.npos;
       ++found) {
    listed.replace(at, times.size(), "x");
  }
  if (listed.find_first_not_of("0123456789xX \t") == std::string::npos) {
    std::ranges::replace_if(
        listed, [](char letter) { return letter == 'x' || letter == 'X'; }, ',');
  }
  std::vector<Expression> sides = Expression::list(listed);
  if (sides.size() > 3) throw LineError("there are at most three sides: x, y and z");
  return sides;
}

Extent read_size(std::string_view text) {
  constexpr double most = 32768;
  std::vector<int> sides;
  try {
    for (const Expression& side : read_sides(text)) {
      const Number number = side.literal().value_or(Number{});
      sides.push_back(number.is_whole && number.value <= most ? static_cast<int>(number.value) : 0);
    }
  } catch (const LineError&) {
    sides.clear();
  }
  if (sides.size() != 2 || std::ranges::min(sides) < 1) {
    throw LineError("\"" + std::string(text) + "\" is not allowed; use WxH, each from 1 to 32768");
  }
  return {sides[0], sides[1]};
}

std::string to_text(const NumberValue& value) {
  if (!value.range) return value.expression.text();
  return value.expression.text() + " in " + to_text(value.range->least) + ".." +
         to_text(value.range->most);
}

std::string to_text(const BufferValue& value) {
  std::string text;
  const auto add = [&](const std::string& word) {
    text += (text.empty() || word.empty() ? "" : " ") + word;
  };
  add(value.is_result ? "result" : "");
  add(data_names.at(static_cast<std::size_t>(value.data)));
  for (const Expression& each : value.values) add(each.text());
  add(value.file);
  add(form_names.at(static_cast<std::size_t>(value.form)));
  std::string extent;
  for (const Expression& side : value.extent) extent += "[" + side.text() + "]";
  add(extent);
  if (const auto& modes = value.texture_modes) {
    add(modes->filters ? "linear" : "");
    add(modes->normalized_coordinates ? "normalized" : "");
    add(address_mode_names.at(static_cast<std::size_t>(modes->address[0])));
  }
  return text;
}

std::string to_text(const std::vector<Expression>& list) {
  std::string text;
  for (const Expression& each : list) text += (text.empty() ? "" : ", ") + each.text();
  return text;
}

}  // namespace wg
