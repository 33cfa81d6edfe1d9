#include "planning/scope.hpp"

#include <cmath>

#include "core/text.hpp"

namespace wg {

Scope::Scope(const Directives& directives, const Problem& problem, const LaunchLines& launch,
             std::optional<Dim3> chosen_block, std::map<std::string, Number> macros)
    : directives_(directives),
      problem_(problem),
      block_line_(launch.block),
      block_(chosen_block),
      macros_(std::move(macros)) {}

Number Scope::value(const Expression& expression, int line, const std::string& key) {
  try {
    return expression.evaluate([this](const std::string& name) { return named(name); });
  } catch (const LineError& error) {
    throw directives_.error(line, key, error.what());
  }
}

std::int64_t Scope::whole(const Expression& expression, int line, const std::string& key,
                          std::int64_t least, std::int64_t most) {
  const Number number = value(expression, line, key);
  if (number.value != std::floor(number.value) || number.value < static_cast<double>(least) ||
      number.value > static_cast<double>(most)) {
    const std::string worked_out =
        expression.literal() ? "" : ", which is " + to_text(number) + ",";
    throw directives_.error(line, key,
                            "\"" + expression.text() + "\"" + worked_out +
                                " is not allowed; use a whole number from " + grouped(least) +
                                " to " + grouped(most));
  }
  return static_cast<std::int64_t>(number.value);
}

Dim3 Scope::sides(const std::vector<Expression>& sides, int line, const std::string& key, int least,
                  int most) {
  const auto side = [&](std::size_t i) {
    return i < sides.size() ? static_cast<int>(whole(sides[i], line, key, least, most)) : 1;
  };
  return {side(0), side(1), side(2)};
}

Dim3 Scope::shown_block() {
  // Past 1024 on purpose: such a block gets the explanation of an illegal launch.
  constexpr int most = 1 << 20;
  if (!block_ && block_line_) {
    block_ = sides(block_line_->value.sides, block_line_->line, "block", 1, most);
  }
  return block_.value_or(Dim3{16, 16});
}

Dim3 Scope::block() {
  const Dim3 shown = shown_block();
  if (!block_line_ || !block_line_->value.is_flat) return shown;
  const auto threads = static_cast<int>(std::min<std::int64_t>(shown.count(), 1 << 30));
  return {block_line_->value.is_whole_warps ? divide_up(threads, warp_size) * warp_size : threads};
}

Number Scope::named(const std::string& name) {
  constexpr std::size_t deepest = 64;
  if (const auto found = known_.find(name); found != known_.end()) return found->second;
  if (!in_hand_.insert(name).second) throw LineError(name + " depends on itself");
  if (in_hand_.size() > deepest) throw LineError("names may build on each other 64 deep");
  const Number number = look_up(name);
  in_hand_.erase(name);
  return known_[name] = number;
}

Number Scope::look_up(const std::string& name) {
  const auto whole_number = [](int value) { return Number{static_cast<double>(value)}; };
  if (name == "width") return whole_number(problem_.size.width);
  if (name == "height") return whole_number(problem_.size.height);
  if (name == "sms") return whole_number(problem_.sm_count);
  if (name == "block.x") return whole_number(block().x);
  if (name == "block.y") return whole_number(block().y);
  if (name == "block.z") return whole_number(block().z);
  if (const auto line = directives_.defines.find(name); line != directives_.defines.end()) {
    return value(line->second.value.expression, line->second.line, "define " + name);
  }
  if (const auto line = directives_.args.find(name); line != directives_.args.end()) {
    const auto* number = std::get_if<NumberValue>(&line->second.value);
    if (number == nullptr) throw LineError(name + " is a buffer, not a number");
    return value(number->expression, line->second.line, "arg " + name);
  }
  if (const auto macro = macros_.find(name); macro != macros_.end()) return macro->second;
  if (name == "previous.blocks") throw LineError("the first launch has no previous.blocks");
  throw LineError("there is no name \"" + name +
                  "\"; use width, height, block.x, block.y, block.z, sms, or a numeric arg or "
                  "define");
}

}  // namespace wg
