#include "ptx/lexer.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>

namespace wg::ptx {
namespace {

bool is_decimal_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
  return is_decimal_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         c == '$';
}

/// The letter after a leading zero, in lower case, as in `0x` and `0f`; or else 0.
char radix_letter(std::string_view number) {
  const char letter = number.size() > 1 && number[0] == '0' ? number[1] | 0x20 : 0;
  return letter == 'x' || letter == 'f' || letter == 'd' || letter == 'b' ? letter : 0;
}

std::optional<Operand> literal_of(std::string_view text) {
  const auto read = [&text](auto& value, auto... base) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
    return error == std::errc{} && end == text.end();
  };
  const char letter = radix_letter(text);
  if (letter == 0 && text.find_first_of(".eE") != std::string_view::npos) {
    double real = 0;
    if (!read(real)) return std::nullopt;
    return Operand{.kind = Operand::Kind::Float64, .value = std::bit_cast<std::int64_t>(real)};
  }
  const int base = letter == 'b' ? 2 : letter != 0 ? 16 : text[0] == '0' ? 8 : 10;
  if (letter != 0) text.remove_prefix(2);
  if (text.ends_with('U')) text.remove_suffix(1);
  std::uint64_t bits = 0;
  if (!read(bits, base)) return std::nullopt;
  return Operand{.kind = letter == 'f'   ? Operand::Kind::Float32
                         : letter == 'd' ? Operand::Kind::Float64
                                         : Operand::Kind::Integer,
                 .value = static_cast<std::int64_t>(bits)};
}

}  // namespace

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const std::string_view rest = text_.substr(position_);
    if (static_cast<unsigned char>(rest[0]) <= ' ') {
      ++position_;
    } else if (rest.starts_with("//")) {
      position_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      position_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else {
      return;
    }
  }
}

void Lexer::skip_word() {
  while (position_ < text_.size() && is_word_character(text_[position_])) ++position_;
}

Token Lexer::take() {
  const Token taken = next_;
  const std::size_t end_of_taken = position_;
  skip_blanks();
  passed_ = text_.substr(end_of_taken, position_ - end_of_taken);
  if (position_ == text_.size()) {
    next_ = {};
    return taken;
  }
  const std::size_t start = position_;
  const char first = text_[position_++];
  const auto so_far = [&] { return text_.substr(start, position_ - start); };
  const auto pass = [&](std::string_view text) {
    const bool found = text_.substr(position_).starts_with(text);
    if (found) position_ += text.size();
    return found;
  };

  Token::Kind kind = Token::Kind::Sign;
  if (first == '"') {
    const std::size_t end = text_.find('"', position_);
    if (end == std::string_view::npos) fail("a string has no end");
    next_ = {Token::Kind::String, text_.substr(position_, end - position_)};
    position_ = end + 1;
    return taken;
  }
  if (is_decimal_digit(first)) {
    kind = Token::Kind::Number;
    skip_word();
    if (pass(".")) skip_word();
    const bool at_exponent = radix_letter(so_far()) == 0 && (so_far().back() | 0x20) == 'e';
    if (at_exponent && (pass("-") || pass("+"))) skip_word();
  } else if (first == '.') {
    kind = Token::Kind::Dotted;
    skip_word();
    while (pass("::")) skip_word();
  } else if (first == '%' || is_word_character(first)) {
    kind = Token::Kind::Name;
    skip_word();
  }
  next_ = {kind, so_far()};
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("expected '{}'", text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail(fmt::format("expected {}", what));
  return take().text;
}

Operand Lexer::take_literal() {
  const bool inverted = accept("~");
  bool negative = false;
  while (at("-") || at("+")) negative ^= take().text == "-";
  std::optional<Operand> literal = at(Token::Kind::Number) ? literal_of(next_.text) : std::nullopt;
  if (!literal) fail("expected a number");
  take();
  auto bits = static_cast<std::uint64_t>(literal->value);
  if (negative && literal->kind == Operand::Kind::Integer) {
    bits = 0 - bits;
  } else if (negative) {
    bits ^= std::uint64_t{1} << (literal->kind == Operand::Kind::Float32 ? 31 : 63);
  }
  literal->value = static_cast<std::int64_t>(inverted ? ~bits : bits);
  return *literal;
}

std::int64_t Lexer::take_count(std::int64_t most) {
  const Operand count = take_literal();
  if (count.kind != Operand::Kind::Integer || count.value < 0 || count.value > most) {
    fail(fmt::format("expected a whole number from 0 to {}", most));
  }
  return count.value;
}

void Lexer::skip_statement() {
  while (!at(";") && !at(Token::Kind::End)) take();
  expect(";");
}

void Lexer::skip_section() {
  if (!at("{")) fail("expected '{'");
  position_ = std::min(text_.find('}', position_), text_.size());
  take();
  expect("}");
}

void Lexer::fail(std::string_view problem) const {
  const auto line = std::ranges::count(text_.substr(0, position_), '\n') + 1;
  throw ParseError(fmt::format(
      "PTX line {}: {}, at {}", line, problem,
      at(Token::Kind::End) ? "the end" : fmt::format("'{}'", next_.text.substr(0, 40))));
}

}  // namespace wg::ptx
