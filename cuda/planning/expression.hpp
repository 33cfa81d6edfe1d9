// The arithmetic of `//@` lines.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace wg {

/// Whole numbers divide as C's integers do.
struct Number {
  double value = 0;
  bool is_whole = true;
  bool operator==(const Number&) const = default;
};

/// "3", "2.5", or "2.0" for a real that happens to be whole.
std::string to_text(Number number);

/// `what()` is the cause alone: whoever catches it knows the line.
class LineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Expression {
 public:
  using Names = std::function<Number(const std::string&)>;

  /// Throws `LineError`.
  explicit Expression(std::string_view text);
  /// Expressions with commas between them.
  static std::vector<Expression> list(std::string_view text);

  /// Throws `LineError`.
  Number evaluate(const Names& names) const;
  /// Its value, where it is a number and nothing more.
  std::optional<Number> literal() const;
  const std::string& text() const { return text_; }
  /// As C++ would have it, with `up` written out.
  std::string as_code() const;

 private:
  enum class Operation {
    Number,
    Name,
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Rest,
    Up,
    Min,
    Max
  };
  struct Step {
    Operation operation;
    Number number;
    std::string name;
  };
  class Parser;

  std::string text_;
  std::vector<Step> steps_;  ///< operands before their operation
};

std::string_view trimmed(std::string_view text);

}  // namespace wg
