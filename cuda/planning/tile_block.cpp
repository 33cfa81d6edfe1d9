#include "planning/tile_block.hpp"

#include <bit>

#include "compile/text/token.hpp"
#include "planning/expression.hpp"

namespace wg {

namespace {

using Brackets = std::vector<TokenSpan>;

class TileReader {
 public:
  TileReader(const Program& program, const Signature& kernel) : program_(program) {
    for (const SourceFile& file : program.files) {
      const Tokens tokens = tokens_of(file);
      note_constants(tokens);
      if (&file == &program.files.at(kernel.start.file)) take_body(tokens, kernel);
    }
  }

  std::optional<TileBlock> read(bool is_2d) const {
    for (std::size_t at = 0; at < body_.size(); ++at) {
      if (body_[at] != "__shared__") continue;
      while (at < body_.size() && !body_[at].is_any({"[", ";"})) ++at;
      const Brackets sides = brackets_from(at);
      if (sides.size() != (is_2d ? 2 : 1)) continue;
      if (std::optional<TileBlock> block = block_for(body_[at - 1].text, sides)) return block;
    }
    return {};
  }

 private:
  /// `#define NAME ...`, `const int NAME = ...;` and the like.
  void note_constants(TokenSpan tokens) {
    for (std::size_t at = 2; at + 1 < tokens.size(); ++at) {
      const bool is_macro = tokens[at - 1] == "define" && tokens[at - 2] == "#";
      const bool is_constant =
          tokens[at + 1] == "=" && (tokens[at - 2].is_any({"const", "constexpr", "unsigned"}));
      if (!is_macro && !is_constant) continue;
      const std::size_t begin = at + (is_macro ? 1 : 2);
      std::size_t end = begin;
      while (end < tokens.size() && (is_macro ? tokens[end].part == Token::Part::Directive
                                              : !tokens[end].is_any({";", ","}))) {
        ++end;
      }
      const TokenSpan value = tokens.subspan(begin, end - begin);
      constants_.emplace(tokens[at].text, Tokens(value.begin(), value.end()));
    }
  }

  /// `threadIdx.x` becomes one token, and so does each name that only stands for it.
  void take_body(TokenSpan tokens, const Signature& kernel) {
    std::map<std::string, std::string> aliases;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      Token token = tokens[at];
      if (token.place.line < kernel.start.line || token.place.line > kernel.last_line) continue;
      if (token.is_any({"threadIdx", "blockIdx"}) && at >= 2 && at + 3 < tokens.size()) {
        token.text += "." + tokens[at + 2].text;
        if (tokens[at - 1] == "=" && tokens[at + 3].is_any({";", ","}))
          aliases[tokens[at - 2].text] = token.text;
        at += 2;
      } else if (const auto alias = aliases.find(token.text); alias != aliases.end()) {
        token.text = alias->second;
      }
      body_.push_back(std::move(token));
    }
  }

  /// What is inside each `[...]` of the row of them at `at`. `end` is set to the token after it.
  Brackets brackets_from(std::size_t at, std::size_t* end = nullptr) const {
    Brackets insides;
    while (at < body_.size() && body_[at] == "[") {
      const std::size_t begin = ++at;
      for (int depth = 1; at < body_.size() && depth > 0; ++at)
        depth += body_[at] == "[" ? 1 : body_[at] == "]" ? -1 : 0;
      insides.push_back(TokenSpan(body_).subspan(begin, std::max(at - 1, begin) - begin));
    }
    if (end != nullptr) *end = at;
    return insides;
  }

  /// As a `//@` line would have it; empty where it is not made of numbers and constants.
  std::string expression_of(TokenSpan tokens, int depth = 0) const {
    std::string text;
    for (const Token& token : tokens) {
      std::string part = token.text;
      if (token.is_name() && !program_.macros.contains(part) && !program_.defines.contains(part)) {
        const auto constant = constants_.find(part);
        if (constant == constants_.end() || depth > 3) return "";
        part = expression_of(constant->second, depth + 1);
        if (part.empty()) return "";
        if (constant->second.size() > 1) part.insert(0, "(").append(")");
      }
      text.append(token.spaced && !text.empty() ? " " : "").append(part);
    }
    return text;
  }

  /// Its value with the macros as they are now; 0 where it has none.
  double value_of(const std::string& expression) const {
    const auto macro = [&](const std::string& name) {
      const auto& table = program_.defines.contains(name) ? program_.defines : program_.macros;
      const auto found = table.find(name);
      const auto number = found == table.end() ? std::nullopt : Expression(found->second).literal();
      if (!number) throw LineError("it is no number");
      return *number;
    };
    try {
      return Expression(expression).evaluate(macro).value;
    } catch (const LineError&) {
      return 0;
    }
  }

  /// The `STEP` of `blockIdx.x * STEP`; empty where there is none.
  std::string step_along(const std::string& axis) const {
    for (std::size_t at = 1; at + 3 < body_.size(); ++at) {
      if (body_[at + 1] != "*" || body_[at - 1] == "*" || body_[at + 3] == "*") continue;
      if (body_[at] == "blockIdx." + axis) return expression_of({&body_[at + 2], 1});
      if (body_[at + 2] == "blockIdx." + axis) return expression_of({&body_[at], 1});
    }
    return "";
  }

  /// Whether only some threads reach the array, as in `if (threadIdx.x < 9) mask[threadIdx.x] = `.
  bool is_guarded(const std::string& index, double side) const {
    for (std::size_t at = 0; at + 2 < body_.size(); ++at) {
      if (body_[at] != index || !body_[at + 1].is_any({"<", ">="})) continue;
      std::size_t end = at + 2;
      while (end < body_.size() && !body_[end].is_any({")", "&&", "||", ";", "?"})) ++end;
      if (value_of(expression_of(TokenSpan(body_).subspan(at + 2, end - at - 2))) == side)
        return true;
    }
    return false;
  }

  /// The indices of each store to the array that has `threadIdx` in them.
  std::vector<Brackets> stores_to(const std::string& name) const {
    const auto has_thread = [](TokenSpan index) {
      return std::ranges::any_of(
          index, [](const Token& token) { return token.text.starts_with("threadIdx"); });
    };
    std::vector<Brackets> stores;
    for (std::size_t at = 0; at < body_.size(); ++at) {
      if (body_[at] != name) continue;
      std::size_t end = 0;
      Brackets indices = brackets_from(at + 1, &end);
      if (end < body_.size() && body_[end] == "=" && std::ranges::any_of(indices, has_thread))
        stores.push_back(std::move(indices));
    }
    return stores;
  }

  /// The array's side along one axis, if every store has that axis's plain `threadIdx` there.
  std::string side_along(const std::string& axis, const Brackets& sides,
                         const std::vector<Brackets>& stores) const {
    const std::string index = "threadIdx." + axis;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      const auto is_plain = [&](const Brackets& store) {
        return store.size() == sides.size() && store[i].size() == 1 && store[i][0] == index;
      };
      if (!std::ranges::all_of(stores, is_plain)) continue;
      // A spare column only keeps a tile's columns in different banks.
      TokenSpan side = sides[i];
      if (i == 1 && side.size() > 2 && side[side.size() - 2] == "+" && side.back() == "1")
        side = side.first(side.size() - 2);
      std::string text = expression_of(side);
      if (i == 1 && value_of(text) == value_of(expression_of(sides[0])) + 1)
        text = expression_of(sides[0]);
      return is_guarded(index, value_of(text)) ? "" : text;
    }
    return "";
  }

  bool may_have_halo(const std::string& side) const {
    const bool is_number = side.find_first_not_of("0123456789") == std::string::npos;
    return side.find('+') != std::string::npos ||
           (is_number &&
            !std::has_single_bit(static_cast<std::uint64_t>(std::clamp(value_of(side), 0.0, 1e9))));
  }

  std::optional<TileBlock> block_for(const std::string& name, const Brackets& sides) const {
    const std::vector<Brackets> stores = stores_to(name);
    if (stores.empty()) return {};
    TileBlock block;
    double threads = 1;
    bool has_halo = false;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      const std::string axis = i == 0 ? "x" : "y";
      const std::string step = step_along(axis);
      std::string side = side_along(axis, sides, stores);
      // Where threads store at an offset, the tile is the block and a halo round it.
      if (side.empty() && value_of(expression_of(sides[sides.size() - 1 - i])) > value_of(step) + 1)
        side = step;
      // With no step to tell, a side such as `TILE + 2` or 257 may have room for a halo in it.
      if (value_of(step) < 1 && may_have_halo(side)) return {};
      has_halo |= value_of(step) >= 1 && value_of(step) < value_of(side);
      threads *= value_of(side);
      block.sides.push_back(side);
      block.steps.push_back(value_of(step) >= 1 ? step : side);
    }
    if (!has_halo) block.steps.clear();
    const bool is_likely = sides.size() == 2 ? threads >= 1 : threads >= 32 && threads <= 1024;
    return is_likely ? std::optional(block) : std::nullopt;
  }

  const Program& program_;
  std::map<std::string, Tokens> constants_;
  Tokens body_;
};

}  // namespace

std::optional<TileBlock> block_of_tile(const Program& program, const Signature& kernel,
                                       bool is_2d) {
  if (kernel.resources.static_shared_bytes == 0) return {};
  return TileReader(program, kernel).read(is_2d);
}

}  // namespace wg
