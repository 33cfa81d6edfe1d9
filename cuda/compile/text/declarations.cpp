#include "compile/text/declarations.hpp"

namespace wg {
namespace {

bool is_qualifier(const Token& token) {
  return token.is_any({"const", "volatile", "__restrict__", "__restrict", "__grid_constant__",
                       "struct", "enum", "register", "static", "inline", "constexpr", "extern",
                       "__device__", "__constant__", "__align__", "alignas", "__attribute__"});
}

bool is_type_keyword(const Token& token) {
  return token.is_any(
      {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"});
}

bool defines_kernel(const Outline& code, const Item& item) {
  return item.is_function() && item.body >= 0 && !item.is_member && item.name >= 0 &&
         code.says(item, {"__global__"});
}

}  // namespace

Declarator read_declarator(TokenSpan tokens) {
  Declarator declarator;
  Tokens words;
  int skipped_depth = 0;  // of array sides, values and attributes
  int angles = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (skipped_depth > 0 || token == "[" ||
        (token == "(" && i > 0 && is_qualifier(tokens[i - 1]))) {
      skipped_depth += token.is_any({"(", "["}) ? 1 : token.is_any({")", "]"}) ? -1 : 0;
      continue;
    }
    declarator.has_value = angles == 0 && token.is_any({"=", "{"});
    if (declarator.has_value) break;
    angles += angle_step(token);
    if (angles > 0 || !(is_qualifier(token) || token.is_any({"*", "&", "(", ")", "..."}) ||
                        token.kind == Token::Kind::Literal)) {
      words.push_back(token);
    }
  }
  if (words.size() > 1 && words.back().is_name() && !is_type_keyword(words.back()) &&
      words.end()[-2] != "::") {
    declarator.name = words.back().text;
    words.pop_back();
  }
  declarator.type = spelling_of(words);
  return declarator;
}

std::vector<Declarator> template_parameters_of(const Outline& code, const Item& item) {
  std::vector<Declarator> parameters;
  for (const TokenSpan tokens : split_at_commas(code.between(item.begin + 2, item.head - 1))) {
    parameters.push_back(read_declarator(tokens));
  }
  return parameters;
}

std::vector<KernelText> kernels_of(const Outline& code) {
  std::vector<KernelText> kernels;
  for (const Item& item : code.items()) {
    if (!defines_kernel(code, item) || code[item.name + 1] == "<") continue;
    int first = item.name;
    while (first - 2 >= item.head && code[first - 1] == "::" && code[first - 2] != "void")
      first -= 2;
    KernelText kernel{.name = item.scope + spelling_of(code.between(first, item.name + 1)),
                      .item = item,
                      .is_template = item.head != item.begin,
                      .template_parameters = template_parameters_of(code, item)};
    for (const TokenSpan tokens :
         split_at_commas(code.between(item.parameters + 1, code.closer(item.parameters)))) {
      const Declarator& parameter = kernel.parameters.emplace_back(read_declarator(tokens));
      Tokens type(tokens.begin(), std::find(tokens.begin(), tokens.end(), "="));
      std::erase_if(type, [&](const Token& token) {
        return token.is_any({parameter.name, "__grid_constant__", "__restrict__"});
      });
      kernel.parameter_types += (kernel.parameters.size() > 1 ? ", " : "") + spelling_of(type);
    }
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

std::vector<Variable> variables_of(const Outline& code) {
  std::vector<Variable> variables;
  for (const Item& item : code.items()) {
    if (item.is_function() || item.body >= 0 || item.head != item.begin ||
        !code.says(item, {"__constant__", "__device__"}) ||
        code.says(item, {"__shared__", "typedef"}) ||
        (code.says(item, {"extern"}) && code[item.begin + 1].kind != Token::Kind::Literal)) {
      continue;
    }
    std::string type;
    for (const TokenSpan tokens : split_at_commas(code.between(item.begin, item.end - 1))) {
      Declarator declarator = read_declarator(tokens);
      // After a comma, the name stands alone.
      if (type.empty()) {
        type = declarator.type;
      } else {
        declarator.name = declarator.type;
      }
      // A pointer to a function has its name among other words.
      const auto call = std::adjacent_find(tokens.begin(), tokens.end(),
                                           [](auto& a, auto& b) { return a == ")" && b == "("; });
      if (declarator.name.empty() || call < std::find(tokens.begin(), tokens.end(), "=")) continue;
      variables.push_back({.name = item.scope + declarator.name,
                           .type = {.name = type},
                           .is_constant_memory = code.says(item, {"__constant__"}),
                           .has_initialiser = declarator.has_value});
    }
  }
  return variables;
}

}  // namespace wg
