// What stands after the colon of a `//@` line. Each reader throws `LineError`.
#pragma once

#include <array>
#include <variant>

#include "core/geometry.hpp"
#include "core/texture_modes.hpp"
#include "planning/expression.hpp"

namespace wg {

struct NumberRange {
  Number least;
  Number most;
};

/// "3 in 0..31", "width * height".
struct NumberValue {
  Expression expression;
  std::optional<NumberRange> range;
};

enum class Data {
  None,
  Picture,
  Mirrored,
  Transposed,
  Random,
  Zeros,
  Ones,
  Ramp,
  Values,
  File,
  Scratch
};
inline constexpr std::array data_names{"",       "picture", "mirrored", "transposed",
                                       "random", "zeros",   "ones",     "ramp",
                                       "values", "file",    "scratch"};

enum class Form { None, Gray, Rgb, Rgba };
inline constexpr std::array form_names{"", "gray", "rgb", "rgba"};

constexpr int channels_of(Form form) {
  return form == Form::Rgba ? 4 : form == Form::Rgb ? 3 : 1;
}

/// How a texture is read where its line does not say.
constexpr TextureModes clamping_modes{{AddressMode::Clamp, AddressMode::Clamp, AddressMode::Clamp}};

/// "result zeros [256]", "picture rgb".
struct BufferValue {
  bool is_result = false;
  Data data = Data::None;
  std::vector<Expression> values;
  std::string file;
  Form form = Form::None;
  std::vector<Expression> extent;             ///< none, a count, or rows and columns
  std::optional<TextureModes> texture_modes;  ///< "linear normalized wrap"
};

/// "32x8", "TILE, TILE fixed".
struct BlockValue {
  std::vector<Expression> sides;
  bool is_fixed = false;
  bool is_flat = false;         ///< all its threads are launched along x
  bool is_whole_warps = false;  ///< and their number is rounded up to whole warps
};

using ArgValue = std::variant<NumberValue, BufferValue>;

NumberValue read_number(std::string_view text);
ArgValue read_arg(std::string_view text);
BlockValue read_block(std::string_view text);
/// One to three expressions, with commas between them; or whole numbers with "x" between them.
std::vector<Expression> read_sides(std::string_view text);
Extent read_size(std::string_view text);

// As the readers take them back.
std::string to_text(const NumberValue& value);
std::string to_text(const BufferValue& value);
std::string to_text(const std::vector<Expression>& list);

}  // namespace wg
