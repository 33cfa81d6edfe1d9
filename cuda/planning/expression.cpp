#include "planning/expression.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>

#include "core/text.hpp"

namespace wg {
namespace {

constexpr std::size_t most_letters = 1000;
constexpr double largest_exact = 9007199254740992.0;

bool in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::string to_text(Number number) {
  if (number.is_whole) return fixed(number.value, 0);
  const std::string text = shortest(number.value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

class Expression::Parser {
 public:
  Parser(std::string_view text, std::vector<Step>& steps) : text_(text), steps_(steps) {
    if (text.size() > most_letters) throw LineError("an expression may have 1,000 characters");
    sum();
    if (!rest().empty()) fail("one of + - * / %");
  }

 private:
  std::string_view rest() {
    at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    return text_.substr(at_);
  }
  bool take(char sign) {
    const bool found = rest().starts_with(sign);
    at_ += found ? 1 : 0;
    return found;
  }
  void expect(char sign) {
    if (!take(sign)) fail(fmt::format("\"{}\"", sign));
  }
  [[noreturn]] void fail(const std::string& wanted) {
    throw LineError(fmt::format("in \"{}\", expected {} {}", text_, wanted,
                                rest().empty() ? "at the end" : fmt::format("at \"{}\"", rest())));
  }

  void sum() {
    product();
    for (bool adds = false; (adds = take('+')) || take('-');) {
      product();
      steps_.push_back({adds ? Operation::Add : Operation::Subtract});
    }
  }
  void product() {
    operand();
    while (!rest().empty()) {
      const char sign = rest().front();
      if (!take('*') && !take('/') && !take('%')) return;
      operand();
      steps_.push_back({sign == '*'   ? Operation::Multiply
                        : sign == '/' ? Operation::Divide
                                      : Operation::Rest});
    }
  }
  void operand() {
    if (take('-')) {
      operand();
      steps_.push_back({Operation::Negate});
    } else if (take('+')) {
      operand();
    } else if (take('(')) {
      sum();
      expect(')');
    } else if (rest().empty() || !in_name(rest().front())) {
      fail("a number, a name or a bracket");
    } else if (rest().find_first_of(".0123456789") == 0) {
      number();
    } else {
      name();
    }
  }
  void number() {
    const std::string_view text = rest();
    Number number;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.value);
    if (error != std::errc{}) fail("a number");
    const std::string_view digits = text.substr(0, end - text.data());
    at_ += digits.size();
    const bool has_suffix = at_ < text_.size() && (text_[at_] == 'f' || text_[at_] == 'F');
    at_ += has_suffix ? 1 : 0;
    number.is_whole = !has_suffix && digits.find_first_of(".eE") == std::string_view::npos;
    steps_.push_back({Operation::Number, number});
  }
  void name() {
    const std::size_t start = at_;
    while (at_ < text_.size() && in_name(text_[at_])) ++at_;
    const std::string word(text_.substr(start, at_ - start));
    if (!take('(')) return steps_.push_back({Operation::Name, {}, word});
    if (word != "up" && word != "min" && word != "max") {
      throw LineError("there is no function \"" + word + "\"; use up, min or max");
    }
    sum();
    expect(',');
    sum();
    expect(')');
    steps_.push_back({word == "up"    ? Operation::Up
                      : word == "min" ? Operation::Min
                                      : Operation::Max});
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Step>& steps_;
};

Expression::Expression(std::string_view text) : text_(trimmed(text)) {
  const Parser parser(text_, steps_);
}

std::vector<Expression> Expression::list(std::string_view text) {
  std::vector<Expression> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (text[at] != ',' || depth != 0) continue;
    parts.emplace_back(text.substr(start, at - start));
    start = at + 1;
  }
  parts.emplace_back(text.substr(start));
  return parts;
}

Number Expression::evaluate(const Names& names) const {
  const auto apply = [&](Operation operation, double a, double b, bool whole) {
    if (operation == Operation::Add) return a + b;
    if (operation == Operation::Subtract) return a - b;
    if (operation == Operation::Multiply) return a * b;
    if (operation == Operation::Min) return std::min(a, b);
    if (operation == Operation::Max) return std::max(a, b);
    if (b == 0) throw LineError("\"" + text_ + "\" divides by zero");
    if (operation == Operation::Rest) return std::fmod(a, b);
    if (operation == Operation::Up) return std::ceil(a / b);
    return whole ? std::trunc(a / b) : a / b;
  };
  std::vector<Number> stack;
  for (const auto& [operation, number, name] : steps_) {
    if (operation == Operation::Number || operation == Operation::Name) {
      stack.push_back(operation == Operation::Name ? names(name) : number);
    } else if (operation == Operation::Negate) {
      stack.back().value = -stack.back().value;
    } else {
      const Number b = stack.back();
      stack.pop_back();
      Number& a = stack.back();
      const bool whole = a.is_whole && b.is_whole;
      a = {apply(operation, a.value, b.value, whole), whole || operation == Operation::Up};
    }
    Number& top = stack.back();
    if (!std::isfinite(top.value) || (top.is_whole && std::abs(top.value) > largest_exact)) {
      throw LineError("\"" + text_ + "\" is too large");
    }
    if (top.value == 0) top.value = 0;  // and never -0
  }
  return stack.back();
}

std::optional<Number> Expression::literal() const {
  const bool negated = steps_.size() == 2 && steps_.back().operation == Operation::Negate;
  if (steps_.front().operation != Operation::Number || (steps_.size() > 1 && !negated)) return {};
  return evaluate({});
}

std::string Expression::as_code() const {
  enum Binding { Sum, Product, Tight };
  using Code = std::pair<std::string, Binding>;
  const auto at_least = [](const Code& code, Binding binding) {
    return code.second >= binding ? code.first : "(" + code.first + ")";
  };
  const auto join = [&](Operation operation, const Code& a, const Code& b) -> Code {
    switch (operation) {
      case Operation::Add:
        return {a.first + " + " + b.first, Sum};
      case Operation::Subtract:
        return {a.first + " - " + at_least(b, Product), Sum};
      case Operation::Up:
        return {fmt::format("({} + {} - 1) / {}", a.first, b.first, at_least(b, Tight)), Product};
      case Operation::Min:
      case Operation::Max:
        return {fmt::format("{}({}, {})", operation == Operation::Min ? "min" : "max", a.first,
                            b.first),
                Tight};
      default:
        const char* sign = operation == Operation::Multiply ? " * "
                           : operation == Operation::Divide ? " / "
                                                            : " % ";
        return {at_least(a, Product) + sign + at_least(b, Tight), Product};
    }
  };
  std::vector<Code> stack;
  for (const auto& [operation, number, name] : steps_) {
    if (operation == Operation::Number || operation == Operation::Name) {
      stack.emplace_back(operation == Operation::Name ? name : to_text(number), Tight);
    } else if (operation == Operation::Negate) {
      stack.back() = {"-" + at_least(stack.back(), Tight), Product};
    } else {
      const Code b = stack.back();
      stack.pop_back();
      stack.back() = join(operation, stack.back(), b);
    }
  }
  return stack.back().first;
}

}  // namespace wg
