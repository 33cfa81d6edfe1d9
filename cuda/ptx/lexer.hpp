// Splits PTX into tokens, for the parser.
#pragma once

#include <string>
#include <string_view>

#include "ptx/module.hpp"

namespace wg::ptx {

struct Token {
  enum class Kind : std::uint8_t {
    End,
    Name,    ///< `ld`, `%r1`, `$L__BB0_2`
    Dotted,  ///< `.reg`, `.L2::128B`: a directive or a suffix, with its dot
    Number,
    String,  ///< without its quotes
    Sign,    ///< any other character
  };
  Kind kind = Kind::End;
  std::string_view text;
};

/// Reads one token ahead. Every failure is a `ParseError` that names the line.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { take(); }

  const Token& peek() const { return next_; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }
  bool at(std::string_view text) const { return next_.text == text && !at(Token::Kind::String); }

  /// The blanks and comments between the last token taken and the next.
  std::string_view passed() const { return passed_; }

  Token take();
  /// Takes the next token if it is `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);

  /// A literal with any signs before it: an `Integer`, a `Float32` or a `Float64`.
  Operand take_literal();
  /// A whole number from 0 to `most`.
  std::int64_t take_count(std::int64_t most);

  void skip_statement();
  /// Passes `{ ... }` without reading what is between, which holds no brace.
  void skip_section();

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void skip_blanks();
  void skip_word();

  std::string_view text_;
  std::size_t position_ = 0;
  Token next_;
  std::string_view passed_;
};

}  // namespace wg::ptx
