#include "planning/skeleton.hpp"

#include <fmt/core.h>

#include <set>

#include "compile/source_file.hpp"
#include "compile/text/constant.hpp"
#include "core/spelling.hpp"
#include "planning/directives.hpp"

namespace wg {

namespace {

constexpr std::string_view skeleton_macro = "SKELETON";

/// One line for the preprocessor: "ifdef" and what follows it.
struct HashLine {
  std::string word;
  TokenSpan rest;
  int first_line = 0;
  int last_line = 0;

  bool opens() const { return word.starts_with("if"); }
  bool is_test() const { return opens() || word.starts_with("elif"); }
  bool names_skeleton() const { return std::ranges::count(rest, skeleton_macro, &Token::text) > 0; }
};

std::vector<HashLine> hash_lines_of(TokenSpan tokens) {
  std::vector<HashLine> lines;
  for (std::size_t start = 0; start < tokens.size(); ++start) {
    if (tokens[start].part != Token::Part::DirectiveStart) continue;
    std::size_t end = start + 1;
    while (end < tokens.size() && tokens[end].part == Token::Part::Directive) ++end;
    if (end == start + 1) continue;
    lines.push_back({tokens[start + 1].text, tokens.subspan(start + 2, end - start - 2),
                     tokens[start].place.line, tokens[end - 1].place.line});
  }
  return lines;
}

/// What an `#if` line gives where `SKELETON` is 1, or else not defined. Empty where that depends on
/// anything else.
std::optional<bool> outcome_of(const HashLine& line, bool is_skeleton) {
  if (line.word != "if") {
    if (line.rest.size() != 1 || (line.word != "ifdef" && line.word != "ifndef")) return {};
    return is_skeleton == (line.word == "ifdef");
  }
  // With those two values, `defined(SKELETON)` is the same as `(SKELETON)`.
  Tokens test(line.rest.begin(), line.rest.end());
  std::erase_if(test, [](const Token& token) { return token == "defined"; });
  const auto value = integer_constant(test, [&](const Token& name) {
    return name == skeleton_macro ? std::optional<std::int64_t>(is_skeleton ? 1 : 0) : std::nullopt;
  });
  return value ? std::optional(*value != 0) : std::nullopt;
}

/// Follows the tests of `SKELETON`, one line for the preprocessor after another.
class Branches {
 public:
  /// True where the line is one that tells the answer and the skeleton apart. Throws `LineError`.
  bool take(const HashLine& line) {
    if (line.is_test() && line.names_skeleton()) return open(line);
    if (owner_ == LineOwner::Both) return false;
    if (line.opens() || depth_ > 0) {
      depth_ += line.opens() ? 1 : line.word == "endif" ? -1 : 0;
      return false;
    }
    if (line.is_test()) throw LineError("after #ifdef SKELETON, use #else or #endif");
    if (line.word != "else" && line.word != "endif") return false;
    owner_ = line.word == "endif"          ? LineOwner::Both
             : owner_ == LineOwner::Answer ? LineOwner::Skeleton
                                           : LineOwner::Answer;
    return true;
  }

  LineOwner owner() const { return owner_; }
  int opened_at() const { return opened_at_; }

 private:
  bool open(const HashLine& line) {
    const std::optional<bool> in_skeleton = outcome_of(line, true);
    if (!in_skeleton || in_skeleton == outcome_of(line, false)) {
      throw LineError(
          "this test does not tell the skeleton from the answer by `SKELETON` alone; write #ifdef "
          "SKELETON or #ifndef SKELETON");
    }
    if (owner_ != LineOwner::Both)
      throw LineError(fmt::format("line {} still lacks its #endif", opened_at_));
    owner_ = *in_skeleton ? LineOwner::Skeleton : LineOwner::Answer;
    opened_at_ = line.first_line;
    return true;
  }

  LineOwner owner_ = LineOwner::Both;
  int depth_ = 0;  ///< of other tests inside ours
  int opened_at_ = 0;
};

bool is_slip_for_skeleton(const std::string& name) {
  return name != skeleton_macro && (!nearest_name(name, {&skeleton_macro, 1}).empty() ||
                                    bare_letters(name).find("skel") != std::string::npos);
}

}  // namespace

bool sets_a_goal(const SourceFile& file) {
  return std::ranges::any_of(lines_of(file.text), [](std::string_view line) {
    return key_and_value(line).first == "goal";
  });
}

std::vector<LineOwner> line_owners(const SourceFile& file) {
  const Tokens tokens = tokens_of(file);
  std::vector<LineOwner> owners;
  Branches branches;
  for (const HashLine& line : hash_lines_of(tokens)) {
    owners.resize(std::max<std::size_t>(owners.size(), line.first_line - 1), branches.owner());
    try {
      if (branches.take(line)) owners.resize(line.last_line, LineOwner::Neither);
    } catch (const LineError& error) {
      throw KernelError(file.name, line.first_line, error.what());
    }
  }
  if (branches.owner() != LineOwner::Both)
    throw KernelError(file.name, branches.opened_at(), "this #if has no #endif");
  owners.resize(lines_of(file.text).size(), LineOwner::Both);
  return owners;
}

std::string answer_text(const SourceFile& file) {
  const std::vector<LineOwner> owners = line_owners(file);
  std::string text;
  auto owner = owners.begin();
  for (const std::string_view line : lines_of(file.text)) {
    if (*owner == LineOwner::Both || *owner == LineOwner::Answer) text.append(line);
    text.push_back('\n');
    ++owner;
  }
  return text;
}

void refuse_leaks(const SourceFile& file) {
  const std::vector<LineOwner> owners = line_owners(file);
  const Tokens tokens = tokens_of(file);
  const auto refuse = [&](const Token& token, const std::string& what) {
    return KernelError(file.name, token.place.line,
                       what +
                           ", so students would see the answer; write #ifdef SKELETON or "
                           "#ifndef SKELETON");
  };
  for (const Token& token : tokens) {
    if (token == skeleton_macro && owners.at(token.place.line - 1) != LineOwner::Neither)
      throw refuse(token, "`SKELETON` hides no lines here");
  }
  std::set<std::string> defined;
  for (const HashLine& line : hash_lines_of(tokens)) {
    if (line.word == "define" && !line.rest.empty()) defined.insert(line.rest.front().text);
  }
  for (const HashLine& line : hash_lines_of(tokens)) {
    for (const Token& name : line.rest) {
      if (line.is_test() && is_slip_for_skeleton(name.text) && !defined.contains(name.text))
        throw refuse(name, "`" + name.text + "` is not `SKELETON`");
    }
  }
}

}  // namespace wg
