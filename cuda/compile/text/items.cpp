#include "compile/text/items.hpp"

#include <numeric>
#include <utility>

namespace wg {
namespace {

constexpr int max_scope_depth = 64;
constexpr int max_template_tokens = 400;

bool is_device_word(const Token& token) {
  return token.is_any({"__global__", "__device__", "__constant__", "__shared__"});
}

/// A word whose brackets hold no parameters.
bool is_specifier(const Token& token) {
  return token.is_any({"__launch_bounds__", "__maxnreg__", "__cluster_dims__", "__block_size__",
                       "__align__", "__builtin_align__", "__attribute__", "__declspec", "alignas",
                       "decltype", "explicit", "requires", "static_assert", "_Pragma"});
}

}  // namespace

Outline::Outline(const Preprocessed& text) : text_(text) {
  pair_brackets();
  read_items(0, static_cast<int>(text.code.size()), "", false, 0);
}

const Token& Outline::operator[](int index) const {
  static const Token none;
  return index >= 0 && index < std::ssize(text_.code) ? text_.code[index] : none;
}

TokenSpan Outline::between(int begin, int end) const {
  return begin < end ? TokenSpan(text_.code).subspan(begin, end - begin) : TokenSpan();
}

int Outline::angle_closer(int index) const {
  const int limit = std::min(index + max_template_tokens, static_cast<int>(text_.code.size()));
  int depth = 0;
  for (int at = index; at < limit && !text_.code[at].is_any({";", "{", "}", ")"});
       at = closer(at) + 1) {
    depth += angle_step(text_.code[at]);
    if (depth <= 0) return at;
  }
  return index;
}

bool Outline::says(const Item& item, std::initializer_list<std::string_view> words) const {
  for (int at = item.head; at < item.end && at != item.parameters; at = closer(at) + 1) {
    if (text_.code[at].is_any(words)) return true;
    if (text_.code[at].is_any({"=", "{"})) break;
  }
  return false;
}

/// Other brackets may stay unpaired: the compiler says what is wrong with those.
void Outline::pair_brackets() {
  const Tokens& code = text_.code;
  closers_.resize(code.size());
  std::iota(closers_.begin(), closers_.end(), 0);
  std::vector<int> open;
  for (int at = 0; at < std::ssize(code); ++at) {
    if (code[at].is_any({"(", "[", "{"})) open.push_back(at);
    if (code[at] == "}") {
      while (!open.empty() && code[open.back()] != "{") open.pop_back();
      if (open.empty()) throw KernelError({text_.diagnostic_at(code[at].place, "this } has no {")});
    } else if (open.empty() || !((code[at] == ")" && code[open.back()] == "(") ||
                                 (code[at] == "]" && code[open.back()] == "["))) {
      continue;
    }
    closers_[open.back()] = at;
    open.pop_back();
  }
  for (const int at : open) {
    if (code[at] != "{") continue;
    throw KernelError({text_.diagnostic_at(code[at].place, "this { or one inside it has no }")});
  }
}

void Outline::read_items(int begin, int end, const std::string& scope, bool in_class, int depth) {
  const Outline& code = *this;
  if (depth > max_scope_depth || scope.size() > 1000) {
    throw KernelError({text_.diagnostic_at(code[begin - 1].place, "this is nested too deeply")});
  }
  for (int at = begin; at < end;) {
    if (code[at].is_any({";", ":", "public", "protected", "private"})) {
      ++at;
      continue;
    }
    Item item = read_item(at, end);
    at = item.end;
    const int first = item.head + (code[item.head] == "inline" ? 1 : 0);
    const bool is_namespace = code[first] == "namespace" && item.body >= 0;
    if (is_namespace || (code[first] == "extern" && item.body == first + 2)) {
      const std::string name = is_namespace ? spelling_of(between(first + 1, item.body)) : "";
      read_items(item.body + 1, closer(item.body),
                 name.empty() ? scope : scope + name + "::", false, depth + 1);
      continue;
    }
    item.is_member = in_class;
    item.scope = scope;
    item.side = side_of(item);
    if (!in_class || item.is_function() || item.body >= 0) items_.push_back(item);
    if (item.body >= 0 && !item.is_function() && !says(item, {"enum"})) {
      read_items(item.body + 1, closer(item.body), scope, true, depth + 1);
    }
  }
}

bool Outline::opens_parameters(int index) const {
  const Token& before = (*this)[index - 1];
  const Token& inside = (*this)[index + 1];
  return (before.is_name() || angle_step(before) < 0) && !is_specifier(before) &&
         (inside.is_name() || inside.is_any({")", "::", "[", "..."}));
}

Item Outline::read_item(int begin, int end) const {
  const Outline& code = *this;
  Item item{.begin = begin, .end = end, .head = begin};
  while (code[item.head] == "template" && code[item.head + 1] == "<") {
    item.head = angle_closer(item.head + 1) + 1;
  }
  bool is_class = false;
  bool is_scope = false;
  bool has_value = false;
  bool past_name = false;
  bool has_initialisers = false;
  for (int at = item.head; at < end; at = closer(at) + 1) {
    const Token& token = code[at];
    if (token == ";") {
      item.end = at + 1;
      break;
    }
    if (token == "{") {
      const bool initialises = has_initialisers && !code[at - 1].is_any({")", "}", "..."});
      is_scope |= code[at - 2] == "extern" && code[at - 1].kind == Token::Kind::Literal;
      if (has_value || initialises || !(item.is_function() || is_class || is_scope)) continue;
      item.body = at;
      if (std::exchange(is_class, false) && !item.is_function()) {
        past_name = code[item.head] != "typedef";
        continue;
      }
      item.end = closer(at) + 1;
      break;
    }
    if (item.is_function()) {
      has_initialisers |= token == ":";
      // What came before was the call of an unknown macro, with no semicolon after it.
      if (item.parameters == item.head + 1 && (is_device_word(token) || token == "template") &&
          at == closer(item.parameters) + 1) {
        item.end = at;
        break;
      }
    } else if (has_value) {
      continue;
    } else if (token == "operator") {
      at += code[at + 1] == "(" ? 2 : 0;
      while (at + 1 < end && !code[at + 1].is_any({"(", ";", "{"})) ++at;
      if (at + 1 >= end) break;
      if (code[at + 1] == "(") item.parameters = ++at;
    } else if (token == "(" && item.body < 0 && opens_parameters(at)) {
      item.parameters = at;
    } else if (token == "<") {
      at = angle_closer(at);
    } else if (token.is_name() && !past_name && !is_specifier(token) && token != "final") {
      item.name = at;
    }
    has_value |= token == "=";
    past_name |= token.is_any({",", ":"});
    is_class |= token.is_any({"struct", "class", "union", "enum"});
    is_scope |= token == "namespace";
  }
  item.head = std::min(item.head, item.end);
  return item;
}

Item::Side Outline::side_of(const Item& item) const {
  const int end = item.is_function() && item.body >= 0 ? item.body : item.end;
  if (std::ranges::any_of(between(item.begin, end), is_device_word)) return Item::Side::Device;
  if (says(item, {"constexpr", "consteval", "typedef", "using", "static_assert", "namespace",
                  "concept"})) {
    return Item::Side::Either;
  }
  if (item.is_function()) {
    const bool has_no_code = (*this)[item.end - 2].is_any({"default", "delete"});
    return has_no_code ? Item::Side::Either : Item::Side::Host;
  }
  const bool declares_type =
      item.body >= 0 || (item.end - item.head == 3 && says(item, {"struct", "class", "union"}));
  return declares_type || says(item, {"const", "enum"}) ? Item::Side::Either : Item::Side::Host;
}

}  // namespace wg
