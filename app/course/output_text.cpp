#include "course/output_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/source_file.hpp"
#include "core/npy.hpp"
#include "core/text.hpp"
#include "files/recovery.hpp"

namespace wg {
namespace {

bool is_letter_of_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

/// `text` starts with no space.
Piece first_piece(std::string_view text) {
  const bool has_sign = text[0] == '+' || text[0] == '-';
  const std::string_view digits = text.substr(has_sign ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  const std::string_view number(digits.begin(), end);
  // "nan" and "inf" are numbers, but "info" is a word.
  const bool is_word = !number.empty() &&
                       std::isalpha(static_cast<unsigned char>(number[0])) != 0 &&
                       end != digits.end() && is_letter_of_word(*end);
  if (error != std::errc() || is_word || number.starts_with('-')) {
    const auto* word_end = std::ranges::find_if_not(text, is_letter_of_word);
    return {{text.begin(), std::max(word_end, text.begin() + 1)}};
  }
  // A full stop after a whole number ends a sentence.
  const std::string_view written =
      number.substr(0, number.size() - (number.ends_with('.') ? 1 : 0));
  const std::size_t point = written.find('.');
  const bool is_plain = written.find_first_not_of("0123456789.") == std::string_view::npos;
  return {.text = {text.begin(), written.end()},
          .value = text[0] == '-' ? -value : value,
          .is_whole = is_plain && point == std::string_view::npos,
          .decimals = is_plain && point != std::string_view::npos
                          ? static_cast<int>(written.size() - point - 1)
                          : 0};
}

NumberFile numbers_of_text(const std::string& name, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw KernelError(name, 0,
                      "this is neither a .npy file nor UTF-8 text. Save it as one of those.");
  }
  std::vector<Piece> pieces = pieces_of_text(text, {"#", "//"});
  const auto is_word = [](const Piece& piece) {
    return !piece.value && piece.text.find_first_not_of(",;[](){}\".") != std::string_view::npos;
  };
  // Lines of mostly words at the top are a title, or the names of columns.
  auto first = pieces.begin();
  while (first != pieces.end()) {
    const auto next = std::find_if(first, pieces.end(),
                                   [&](const Piece& piece) { return piece.line != first->line; });
    const auto is_number = [](const Piece& piece) { return piece.value.has_value(); };
    if (std::count_if(first, next, is_word) < std::count_if(first, next, is_number)) break;
    first = next;
  }
  pieces.erase(pieces.begin(), first);
  if (const auto word = std::ranges::find_if(pieces, is_word); word != pieces.end())
    throw KernelError(name, word->line, fmt::format("`{:.40}` is no number", word->text));
  NumberFile file{.name = name, .last_digit = last_digit_of(pieces)};
  for (const Piece& piece : pieces) {
    if (piece.value) file.values.push_back(*piece.value);
  }
  if (file.values.empty()) throw KernelError(name, 0, "it has no line of only numbers");
  return file;
}

}  // namespace

std::vector<Piece> pieces_of_text(std::string_view text, const std::vector<std::string>& ignored,
                                  std::size_t most) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<Piece> pieces;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    const auto starts_it = [&](const std::string& start) { return line.starts_with(start); };
    if (std::ranges::any_of(ignored, starts_it)) continue;
    while (!line.empty() && pieces.size() < most) {
      pieces.push_back(first_piece(line));
      pieces.back().line = number;
      line = trimmed(line.substr(pieces.back().text.size()));
    }
  }
  return pieces;
}

std::vector<Piece> pieces_of_array(std::string_view bytes, Scalar scalar, std::size_t most) {
  std::vector<Piece> pieces(std::min(bytes.size() / bytes_of(scalar), most));
  const auto* data = reinterpret_cast<const std::byte*>(bytes.data());
  for (std::size_t i = 0; i < pieces.size(); ++i)
    pieces[i] = {.value = read_scalar(scalar, data + i * bytes_of(scalar)),
                 .is_whole = !is_real(scalar)};
  return pieces;
}

bool is_npy(std::string_view bytes) {
  return bytes.starts_with("\x93NUMPY");
}

double last_digit_of(const std::vector<Piece>& pieces) {
  int decimals = -1;
  for (const Piece& piece : pieces) {
    if (!piece.value || piece.is_whole || !std::isfinite(*piece.value)) continue;
    if (decimals >= 0 && piece.decimals != decimals) return 0;
    decimals = piece.decimals;
  }
  // A little more, since the unit itself has no exact binary form.
  return decimals >= 2 ? 1.001 * std::pow(10.0, -decimals) : 0;
}

std::shared_ptr<const NumberFile> read_number_file(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename().string();
  const std::optional<std::string> bytes = file_bytes(path, std::size_t{256} << 20);
  if (!bytes) throw KernelError(path, 0, "it cannot be read, or is larger than 256 MiB");
  if (!is_npy(*bytes)) return std::make_shared<NumberFile>(numbers_of_text(name, *bytes));
  try {
    const NpyLayout layout = read_npy_layout(*bytes, bytes->size());
    NumberFile file{.name = name, .scalar = layout.scalar};
    const auto* data = reinterpret_cast<const std::byte*>(bytes->data()) + layout.data_start;
    for (std::int64_t i = 0; i < layout.count(); ++i)
      file.values.push_back(read_scalar(layout.scalar, data + i * bytes_of(layout.scalar)));
    return std::make_shared<NumberFile>(std::move(file));
  } catch (const std::runtime_error& error) {
    throw KernelError(name, 0, error.what());
  }
}

}  // namespace wg
