#include "ui/editor/syntax.hpp"

#include <algorithm>
#include <set>

#include "compile/text/lexeme.hpp"
#include "ui/editor/letters.hpp"

namespace wg {
namespace {

/// "float4", "uchar3".
bool is_vector_type(std::string_view word) {
  static const std::set<std::string_view> elements{
      "char",  "uchar", "short", "ushort", "int", "uint",     "long",
      "ulong", "float", "half",  "double", "dim", "longlong", "ulonglong"};
  return word.back() >= '1' && word.back() <= '4' &&
         elements.contains(word.substr(0, word.size() - 1));
}

Syntax syntax_of_word(std::string_view word) {
  static const std::set<std::string_view> keywords{"alignas",
                                                   "asm",
                                                   "auto",
                                                   "bool",
                                                   "break",
                                                   "case",
                                                   "char",
                                                   "class",
                                                   "const",
                                                   "constexpr",
                                                   "continue",
                                                   "decltype",
                                                   "default",
                                                   "delete",
                                                   "do",
                                                   "double",
                                                   "else",
                                                   "enum",
                                                   "extern",
                                                   "false",
                                                   "float",
                                                   "for",
                                                   "goto",
                                                   "half",
                                                   "if",
                                                   "inline",
                                                   "int",
                                                   "int8_t",
                                                   "int16_t",
                                                   "int32_t",
                                                   "int64_t",
                                                   "long",
                                                   "namespace",
                                                   "new",
                                                   "nullptr",
                                                   "operator",
                                                   "private",
                                                   "public",
                                                   "reinterpret_cast",
                                                   "return",
                                                   "short",
                                                   "signed",
                                                   "size_t",
                                                   "sizeof",
                                                   "static",
                                                   "static_assert",
                                                   "static_cast",
                                                   "struct",
                                                   "switch",
                                                   "template",
                                                   "this",
                                                   "true",
                                                   "typedef",
                                                   "typename",
                                                   "uint8_t",
                                                   "uint16_t",
                                                   "uint32_t",
                                                   "uint64_t",
                                                   "union",
                                                   "unsigned",
                                                   "using",
                                                   "void",
                                                   "volatile",
                                                   "while"};
  static const std::set<std::string_view> cuda{"blockDim", "blockIdx", "gridDim", "threadIdx",
                                               "warpSize"};
  if (word.starts_with("__") || word.starts_with("atomic") || cuda.contains(word))
    return Syntax::Cuda;
  return keywords.contains(word) || is_vector_type(word) ? Syntax::Keyword : Syntax::Plain;
}

Syntax syntax_of(const Lexeme& lexeme) {
  switch (lexeme.kind) {
    case Lexeme::Kind::Name:
      return syntax_of_word(lexeme.text);
    case Lexeme::Kind::Number:
      return Syntax::Number;
    case Lexeme::Kind::Quoted:
    case Lexeme::Kind::RawString:
      return Syntax::String;
    case Lexeme::Kind::LineComment:
    case Lexeme::Kind::BlockComment:
      return Syntax::Comment;
    default:
      return Syntax::Plain;
  }
}

/// The span that `code` starts with. `before` is the last span of its line that is not blank.
SyntaxSpan first_span(std::string_view code, std::string_view before, OpenSyntax& open) {
  if (open == OpenSyntax::LineComment) return {code, Syntax::Comment};
  if (open == OpenSyntax::BlockComment) {
    const std::size_t end = code.find("*/");
    if (end != code.npos) open = OpenSyntax::Nothing;
    return {code.substr(0, end == code.npos ? end : end + 2), Syntax::Comment};
  }
  if (code.front() == '#' && before.empty()) {
    std::size_t end = 1 + indent_of(code.substr(1)).size();
    if (end < code.size() && is_word_byte(code[end]))
      end += first_lexeme(code.substr(end)).text.size();
    return {code.substr(0, end), Syntax::Preprocessor};
  }
  if (code.front() == '<' && before.starts_with('#') && before.ends_with("include"))
    return {code.substr(0, std::min(code.find('>'), code.size() - 1) + 1), Syntax::String};
  const Lexeme lexeme = first_lexeme(code);
  if (lexeme.kind == Lexeme::Kind::LineComment) open = OpenSyntax::LineComment;
  if (lexeme.kind == Lexeme::Kind::BlockComment && !lexeme.is_closed)
    open = OpenSyntax::BlockComment;
  const bool is_directive = before.empty() && code.starts_with("//@");
  return {lexeme.text, is_directive ? Syntax::Directive : syntax_of(lexeme)};
}

}  // namespace

std::vector<SyntaxSpan> syntax_spans(std::string_view line, OpenSyntax& open) {
  std::vector<SyntaxSpan> spans;
  std::string_view before;
  for (std::string_view code = line; !code.empty();) {
    const SyntaxSpan span = first_span(code, before, open);
    code.remove_prefix(span.text.size());
    if (span.text != " " && span.text != "\t") before = span.text;
    if (spans.empty() || spans.back().kind != span.kind) {
      spans.push_back(span);
    } else {
      std::string_view& joined = spans.back().text;
      joined = line.substr(joined.data() - line.data(), joined.size() + span.text.size());
    }
  }
  if (open == OpenSyntax::LineComment && !line.ends_with('\\')) open = OpenSyntax::Nothing;
  return spans;
}

OpenSyntax open_after(std::string_view line, OpenSyntax open) {
  if (open != OpenSyntax::Nothing || line.find("/*") != line.npos || line.ends_with('\\'))
    syntax_spans(line, open);
  return open;
}

}  // namespace wg
