#include "compile/text/token.hpp"

#include "compile/compile.hpp"
#include "compile/text/lexeme.hpp"

namespace wg {
namespace {

/// Empty for spaces and comments.
std::optional<Token::Kind> token_kind_of(Lexeme::Kind kind) {
  switch (kind) {
    case Lexeme::Kind::Name:
      return Token::Kind::Name;
    case Lexeme::Kind::Number:
      return Token::Kind::Number;
    case Lexeme::Kind::Quoted:
    case Lexeme::Kind::RawString:
      return Token::Kind::Literal;
    case Lexeme::Kind::Symbol:
      return Token::Kind::Symbol;
    default:
      return {};
  }
}

class Tokenizer {
 public:
  Tokenizer(const SourceFile& file, int file_index) : name_(file.name) {
    const std::string& raw = file.text;
    Place place{file_index, 1, 1};
    for (std::size_t i = 0; i < raw.size(); ++i) {
      const std::size_t next = raw[i] == '\\' ? raw.find_first_not_of(" \t\r", i + 1) : i;
      if (raw[i] == '\\' && next != std::string::npos && raw[next] == '\n') {
        i = next;
      } else {
        const bool is_control = static_cast<unsigned char>(raw[i]) < ' ' && raw[i] != '\n';
        text_ += is_control ? ' ' : raw[i];
        places_.push_back(place);
      }
      place = raw[i] == '\n' ? Place{file_index, place.line + 1, 1}
                             : Place{file_index, place.line, place.column + 1};
    }
  }

  Tokens run() {
    Tokens tokens;
    bool in_directive = false;
    for (std::size_t last_end = std::string::npos; at_ < text_.size();) {
      const std::size_t start = at_;
      const Lexeme lexeme = next_lexeme();
      if (lexeme.text == "\n") in_directive = false;
      const std::optional<Token::Kind> kind = token_kind_of(lexeme.kind);
      if (!kind) continue;
      Token token{std::string(lexeme.text), places_[start], *kind};
      token.spaced = start != last_end;
      last_end = at_;
      if (token == "%:") token.text = "#";
      if (token == "\\") token.text = "@";  // as stray, but it cannot join two lines
      if (token.text.find('\n') != std::string::npos) defuse(token.text);
      if (in_directive) {
        token.part = Token::Part::Directive;
      } else if (token.text[0] == '#') {
        token.part = Token::Part::DirectiveStart;
        in_directive = true;
      }
      tokens.push_back(std::move(token));
    }
    return tokens;
  }

 private:
  /// No line of a raw string may pass for a directive, however the compiler reads it.
  static void defuse(std::string& text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '#' || text.compare(i, 2, "%:") == 0) text[i] = '?';
    }
  }

  Lexeme next_lexeme() {
    Lexeme lexeme = first_lexeme(std::string_view(text_).substr(at_));
    if (!lexeme.is_closed && lexeme.kind != Lexeme::Kind::Quoted) {
      const std::string what = lexeme.kind == Lexeme::Kind::RawString ? "raw string" : "comment";
      throw KernelError({{.file = name_,
                          .line = places_[at_].line,
                          .column = places_[at_].column,
                          .message = "this " + what + " is never closed"}});
    }
    // An open quote, such as an apostrophe in skipped text, must not join its line to the next.
    if (!lexeme.is_closed)
      lexeme.text = lexeme.text.substr(0, lexeme.text.find_last_not_of("\\ ") + 1);
    at_ += lexeme.text.size();
    return lexeme;
  }

  std::string name_;
  std::string text_;           ///< with its lines spliced
  std::vector<Place> places_;  ///< of each letter of that
  std::size_t at_ = 0;
};

}  // namespace

Tokens tokens_of(const SourceFile& file, int file_index) {
  return Tokenizer(file, file_index).run();
}

std::string spelling_of(TokenSpan tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.spaced && !text.empty()) text += ' ';
    text += token.text;
  }
  std::ranges::replace(text, '\n', ' ');
  return text;
}

int angle_step(const Token& token) {
  return token == "<" ? 1 : token == ">" ? -1 : token == ">>" ? -2 : 0;
}

std::vector<TokenSpan> split_at_commas(TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  int depth = 0;
  int angles = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    depth += token.is_any({"(", "[", "{"}) ? 1 : token.is_any({")", "]", "}"}) ? -1 : 0;
    if (depth != 0) continue;
    angles = std::max(0, angles + angle_step(token));
    if (token != "," || angles != 0) continue;
    parts.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  if (start < tokens.size()) parts.push_back(tokens.subspan(start));
  return parts;
}

}  // namespace wg
