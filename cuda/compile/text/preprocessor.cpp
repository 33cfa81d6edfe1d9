#include "compile/text/preprocessor.hpp"

#include <fmt/core.h>

#include <utility>

#include "compile/text/constant.hpp"
#include "compile/text/includes.hpp"

namespace wg {
namespace {

constexpr int max_include_depth = 40;
constexpr int max_includes = 2000;

/// Of `"name"` or `<name>`; empty for anything else.
std::string header_name(TokenSpan tokens) {
  const std::string text = spelling_of(tokens);
  if (!text.starts_with('"') && !text.starts_with('<')) return "";
  const std::size_t end = text.find(text[0] == '<' ? '>' : '"', 1);
  return end == std::string::npos ? "" : text.substr(1, end - 1);
}

/// "16" for `16` or `(16)`, "-0.5f" for `-0.5f`; empty for anything but a number.
std::string plain_number(TokenSpan value) {
  if (value.size() > 2 && value.front() == "(" && value.back() == ")") {
    value = value.subspan(1, value.size() - 2);
  }
  const bool is_negative = value.size() == 2 && value[0] == "-";
  if (value.size() != (is_negative ? 2U : 1U) || value.back().kind != Token::Kind::Number)
    return "";
  return (is_negative ? "-" : "") + value.back().text;
}

class Preprocessor {
 public:
  Preprocessor(const CompileRequest& request, const CompilerInfo& compiler)
      : request_(request), compiler_(compiler) {}

  Preprocessed run(const std::string& predefined) {
    const Tokens lines = tokens_of({"", predefined});
    for (TokenSpan rest = lines; !rest.empty();) out_.macros.define(take_run(rest).subspan(2));
    try {
      read_file(request_.files.at(0), {}, 0);
    } catch (const Macros::TooLarge& error) {
      fail(error.place, "this macro expands to too much code");
    }
    return std::move(out_);
  }

 private:
  /// An #if with its #elif and #else parts.
  struct Group {
    bool is_active;
    bool is_settled;  ///< no later part can be active
  };

  [[noreturn]] void fail(Place place, const std::string& message) const {
    throw KernelError({out_.diagnostic_at(place, message)});
  }

  /// Takes one directive, or the code up to the next.
  static TokenSpan take_run(TokenSpan& rest) {
    const Token::Part part =
        rest[0].part == Token::Part::Code ? Token::Part::Code : Token::Part::Directive;
    std::size_t count = 1;
    while (count < rest.size() && rest[count].part == part) ++count;
    return std::exchange(rest, rest.subspan(count)).first(count);
  }

  bool is_active() const { return groups_.empty() || groups_.back().is_active; }

  TokenSpan keep(TokenSpan tokens) {
    for (const Token& token : tokens) {
      has_met_arch_ |= token == "__CUDA_ARCH__";
      Token& kept = out_.source.emplace_back(token);
      kept.first_source = kept.last_source = static_cast<int>(out_.source.size()) - 1;
    }
    return TokenSpan(out_.source).last(tokens.size());
  }

  /// Returns its index in the files.
  int add_file(const SourceFile& file, Place from) {
    const auto index = static_cast<int>(
        std::ranges::find(out_.files, file.name, &SourceFile::name) - out_.files.begin());
    if (index == std::ssize(out_.files)) {
      out_.files.push_back(file);
      unique_bytes_ += file.text.size();
    }
    if (unique_bytes_ > max_source_bytes) fail(from, "there is more than 1 MiB of source");
    return index;
  }

  void read_file(const SourceFile& file, Place from, int depth) {
    const int index = add_file(file, from);
    if (read_once_.contains(index)) return;
    all_bytes_ += file.text.size();
    if (depth > max_include_depth || all_bytes_ > 4 * max_source_bytes) {
      fail(from, fmt::format("{} is included over and over: it may need #pragma once", file.name));
    }
    const Tokens tokens = tokens_of(file, index);
    for (TokenSpan rest = tokens; !rest.empty();) {
      const TokenSpan run = take_run(rest);
      if (run[0].part != Token::Part::Code) {
        read_directive(run, depth);
      } else if (const TokenSpan kept = keep(run); is_active()) {
        std::ranges::move(out_.macros.expand(kept), std::back_inserter(out_.code));
      }
    }
  }

  /// Only the directives that are named here reach the compiler.
  void read_directive(TokenSpan line, int depth) {
    if (line.size() < 2) return;
    const Token& name = line[1];
    const TokenSpan rest = line.subspan(2);
    const std::string subject = rest.empty() ? "" : rest[0].text;
    if (name.is_any({"if", "ifdef", "ifndef", "elif", "else", "endif"})) {
      read_condition(line);
    } else if (name.is_any({"include", "include_next", "import"})) {
      read_include(line, depth);
    } else if (name == "define") {
      read_define(line);
    } else if (name == "undef") {
      if (is_active()) out_.macros.undefine(subject);
      keep(line);
    } else if (name == "pragma" && subject == "once") {
      if (is_active()) read_once_.insert(name.place.file);
    } else if (name.is_any({"pragma", "error", "warning"})) {
      keep(line);
    } else if (is_active() && name != "line" && name.kind != Token::Kind::Number) {
      fail(name.place, fmt::format("#{} is not a directive that a kernel file can use", name.text));
    }
  }

  void read_define(TokenSpan line) {
    Tokens tokens(line.begin(), line.end());
    if (line.size() > 2 && !takes_arguments(line.subspan(2))) {
      const std::string& name = line[2].text;
      const std::string number = plain_number(line.subspan(3));
      if (is_active() && !number.empty()) out_.number_macros.emplace(name, number);
      if (const auto wanted = request_.defines.find(name); wanted != request_.defines.end()) {
        tokens.resize(3);
        for (Token& token : tokens_of_setting(request_, wanted->second)) {
          token.place = line[2].place;
          token.part = Token::Part::Directive;
          tokens.push_back(std::move(token));
        }
        if (is_active()) out_.replaced.insert(name);
      }
    }
    if (is_active()) out_.macros.define(TokenSpan(tokens).subspan(2));
    keep(tokens);
  }

  std::optional<SourceFile> local_header(const std::string& name, Place from) {
    if (++includes_ > max_includes) fail(from, "there are too many includes");
    return find_local_header(request_, out_.files[from.file].name, name);
  }

  /// Puts a header and all that it includes at hand, without reading them into the text.
  void keep_for_other_cards(const std::string& name, Place from, int depth) {
    out_.may_include_more = true;
    const std::optional<SourceFile> file = local_header(name, from);
    if (!file || depth > max_include_depth ||
        std::ranges::count(out_.files, file->name, &SourceFile::name) > 0)
      return;
    const Tokens tokens = tokens_of(*file, add_file(*file, from));
    for (TokenSpan rest = tokens; !rest.empty();) {
      const TokenSpan run = take_run(rest);
      if (run[0].part == Token::Part::Code || run.size() < 3 || run[1] != "include") continue;
      keep_for_other_cards(header_name(run.subspan(2)), run[0].place, depth + 1);
    }
  }

  void read_include(TokenSpan line, int depth) {
    const Place place = line[0].place;
    std::string name = header_name(line.subspan(2));
    if (name.empty()) name = header_name(out_.macros.expand(line.subspan(2)));
    if (!is_active()) {
      if (has_met_arch_ && !name.empty()) keep_for_other_cards(name, place, depth);
      return;
    }
    if (name.empty()) fail(place, "#include needs a \"file\" or a <file>");
    if (const std::optional<SourceFile> file = local_header(name, place)) {
      read_file(*file, place, depth + 1);
    } else {
      const bool is_quoted = !spelling_of(line.subspan(2)).starts_with('<');
      out_.headers.push_back({name, keep(line.first(1))[0].first_source, is_quoted});
      out_.source.back().text.clear();
    }
  }

  void read_condition(TokenSpan written) {
    const Tokens line = with_includes_answered(written);
    keep(line);
    const Token& name = line[1];
    if (name.text.starts_with("if")) {
      groups_.push_back({false, !is_active()});
    } else if (groups_.empty()) {
      fail(name.place, fmt::format("this #{} has no #if", name.text));
    } else if (name == "endif") {
      return groups_.pop_back();
    }
    Group& group = groups_.back();
    group.is_active = !group.is_settled && holds(name, TokenSpan(line).subspan(2));
    group.is_settled |= group.is_active;
  }

  /// Replaces each `__has_include(...)` with 0 or 1.
  Tokens with_includes_answered(TokenSpan line) {
    Tokens tokens;
    for (auto at = line.begin(); at != line.end(); ++at) {
      Token& token = tokens.emplace_back(*at);
      if (token != "__has_include" || at + 1 == line.end() || at[1] != "(") continue;
      const auto close = std::find(at, line.end(), ")");
      const std::string name = header_name({at + 2, close});
      const bool found = local_header(name, token.place) || is_implied_header(name) ||
                         is_device_header(name, compiler_.include_folders);
      token.text = found ? "1" : "0";
      token.kind = Token::Kind::Number;
      at = close == line.end() ? close - 1 : close;
    }
    return tokens;
  }

  bool holds(const Token& directive, TokenSpan condition) {
    if (directive == "else") return true;
    if (directive.is_any({"ifdef", "ifndef"})) {
      return !condition.empty() && out_.macros.has(condition[0].text) == (directive == "ifdef");
    }
    Tokens tokens;
    for (std::size_t i = 0; i < condition.size(); ++i) {
      Token& token = tokens.emplace_back(condition[i]);
      if (token != "defined" || i + 1 == condition.size()) continue;
      const bool bracketed = condition[i + 1] == "(" && i + 2 < condition.size();
      token.text = out_.macros.has(condition[i + (bracketed ? 2 : 1)].text) ? "1" : "0";
      token.kind = Token::Kind::Number;
      i += bracketed ? 3 : 1;
    }
    const auto zero = [](const Token&) { return 0; };
    return integer_constant(out_.macros.expand(tokens), zero).value_or(0) != 0;
  }

  const CompileRequest& request_;
  const CompilerInfo& compiler_;
  Preprocessed out_;
  std::vector<Group> groups_;
  std::set<int> read_once_;
  std::size_t unique_bytes_ = 0;
  std::size_t all_bytes_ = 0;
  int includes_ = 0;
  bool has_met_arch_ = false;
};

}  // namespace

Preprocessed preprocess(const CompileRequest& request, const CompilerInfo& compiler,
                        const std::string& predefined) {
  return Preprocessor(request, compiler).run(predefined);
}

Tokens tokens_of_setting(const CompileRequest& request, const std::string& text) {
  const std::string& file = request.files.at(0).name;
  Tokens tokens = tokens_of({file, text});
  if (text.find('\n') != std::string::npos ||
      std::ranges::any_of(tokens, [](const Token& t) { return t.part != Token::Part::Code; })) {
    throw KernelError(file, 0, fmt::format("\"{}\" must be one line of code", text));
  }
  return tokens;
}

}  // namespace wg
