// Parses a function's statements, and resolves the names in them.
#include <charconv>
#include <limits>
#include <set>
#include <unordered_map>

#include "ptx/declarations.hpp"

namespace wg::ptx {
namespace {

constexpr int max_nesting = 64;
/// Four times the stack that a card gives each thread by default.
constexpr std::int64_t alloca_bytes = 4096;

/// The names that one pair of braces declares.
struct Scope {
  struct Family {
    int bits = 0;
    std::int64_t count = 0;
  };
  int parent = -1;
  std::unordered_map<std::string_view, Family> families;  ///< `%r<9>`, by `%r`
  std::unordered_map<std::string_view, int> singles;      ///< the bits of each other register
  std::unordered_map<std::string_view, int> used;         ///< to `Function::registers`
  std::map<std::string, std::string, std::less<>> variables;
  std::map<std::string, int, std::less<>> labels;
  std::map<std::string, std::vector<std::string_view>, std::less<>> label_lists;

  /// 0 where it declares no such register.
  int register_bits(std::string_view name) const {
    if (const auto single = singles.find(name); single != singles.end()) return single->second;
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto family = families.find(name.substr(0, digits));
    std::int64_t number = std::numeric_limits<std::int64_t>::max();
    std::from_chars(name.begin() + digits, name.end(), number);
    return family != families.end() && number < family->second.count ? family->second.bits : 0;
  }
};

class BodyReader {
 public:
  BodyReader(Lexer& lexer, LineTable& lines, Function& function, int& next_id)
      : lexer_(lexer), lines_(lines), function_(function), next_id_(next_id) {
    for (const Storage& parameter : function.parameters) names_.insert(parameter.name);
    for (const Storage& result : function.results) names_.insert(result.name);
  }

  void read() {
    read_scope(0);
    for (const auto& [index, scope] : jumps_) resolve_jump(function_.instructions[index], scope);
  }

 private:
  void read_scope(int depth) {
    if (depth > max_nesting) lexer_.fail("too many nested braces");
    lexer_.expect("{");
    scopes_.push_back({.parent = scope_});
    scope_ = static_cast<int>(scopes_.size()) - 1;
    while (!lexer_.accept("}")) {
      if (lexer_.at("{")) {
        read_scope(depth + 1);
      } else if (lexer_.at(Token::Kind::Dotted)) {
        read_directive();
      } else if (!lexer_.accept(";")) {
        read_label_or_instruction();
      }
    }
    scope_ = scopes_[scope_].parent;
  }

  void read_directive() {
    const std::string_view directive = lexer_.take().text;
    if (directive == ".loc") {
      lines_.read_loc(lexer_);
    } else if (directive == ".reg") {
      read_registers();
    } else if (const std::optional<Space> space = space_named(directive)) {
      read_variables(*space);
    } else {
      lexer_.skip_statement();
    }
  }

  void read_registers() {
    const DeclaredType type = read_type(lexer_);
    do {
      const std::string_view name = lexer_.expect(Token::Kind::Name, "a register's name");
      if (lexer_.accept("<")) {
        scopes_[scope_].families[name] = {type.bits * type.count, lexer_.take_count(1 << 30)};
        lexer_.expect(">");
      } else {
        scopes_[scope_].singles[name] = type.bits * type.count;
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void read_variables(Space space) {
    const DeclaredType type = read_type(lexer_);
    do {
      Storage& variable = function_.variables.emplace_back(read_storage(lexer_, space, type));
      std::string& unique = scopes_[scope_].variables[variable.name];
      if (!names_.insert(variable.name).second) {
        variable.name += unique_mark + std::to_string(function_.variables.size());
      }
      unique = variable.name;
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void read_label_or_instruction() {
    Instruction instruction;
    if (lexer_.accept("@")) {
      instruction.guard = read_name();
      if (instruction.guard->kind != Operand::Kind::Register) lexer_.fail("unknown predicate");
    }
    instruction.opcode = lexer_.expect(Token::Kind::Name, "an instruction");
    if (!instruction.guard && lexer_.accept(":")) return read_label(instruction.opcode);

    while (lexer_.at(Token::Kind::Dotted)) {
      instruction.suffixes.emplace_back(lexer_.take().text.substr(1));
    }
    instruction.operands = read_operands(";", 0);
    if (instruction.opcode == "alloca") name_alloca_array(instruction);
    instruction.id = next_id_++;
    lines_.add_instruction();
    if (instruction.opcode == "bra" || instruction.opcode == "brx") {
      jumps_.emplace_back(function_.instructions.size(), scope_);
    }
    function_.instructions.push_back(std::move(instruction));
  }

  void name_alloca_array(Instruction& alloca) {
    if (names_.insert(alloca_variable).second) {
      function_.variables.push_back(
          {.name = alloca_variable, .space = Space::Local, .bytes = alloca_bytes, .align = 16});
    }
    alloca.operands.push_back({.kind = Operand::Kind::Symbol, .name = alloca_variable});
  }

  void read_label(const std::string& name) {
    if (lexer_.accept(".branchtargets")) {
      auto& list = scopes_[scope_].label_lists[name];
      do {
        list.push_back(lexer_.expect(Token::Kind::Name, "a label"));
      } while (lexer_.accept(","));
    } else {
      scopes_[scope_].labels[name] = static_cast<int>(function_.instructions.size());
      lines_.add_label(name);
    }
  }

  std::vector<Operand> read_operands(std::string_view closer, int depth) {
    if (depth > max_nesting) lexer_.fail("too many nested brackets");
    std::vector<Operand> operands;
    if (lexer_.accept(closer)) return operands;
    operands.reserve(depth == 0 ? 3 : 1);
    do {
      Operand operand = read_operand(depth);
      if (lexer_.accept("|")) {
        operand = {.kind = Operand::Kind::List, .parts = {operand, read_operand(depth)}};
      }
      operands.push_back(std::move(operand));
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    return operands;
  }

  Operand read_operand(int depth) {
    if (lexer_.at("{") || lexer_.at("(")) {
      const char* closer = lexer_.take().text == "{" ? "}" : ")";
      return {.kind = Operand::Kind::List, .parts = read_operands(closer, depth + 1)};
    }
    if (lexer_.accept("[")) {
      Operand address{.kind = Operand::Kind::Address, .parts = read_operands("]", depth + 1)};
      if (address.parts.empty()) lexer_.fail("an address is empty");
      Operand& base = address.parts[0];
      if (base.kind != Operand::Kind::Integer) std::swap(address.value, base.value);
      return address;
    }
    const bool is_named = lexer_.at(Token::Kind::Name) || lexer_.at("!");
    Operand operand = is_named ? read_name() : lexer_.take_literal();
    operand.value = static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.value) +
                                              read_displacement(lexer_));
    return operand;
  }

  Operand read_name() {
    const bool negated = lexer_.accept("!");
    const std::string_view name = lexer_.expect(Token::Kind::Name, "a name");
    if (name == "_") return {};
    if (name == "WARP_SZ") return {.kind = Operand::Kind::Integer, .value = 32};
    if (lexer_.at(Token::Kind::Dotted)) {
      return {.kind = Operand::Kind::Special, .name = std::string(name).append(lexer_.take().text)};
    }
    for (int s = scope_; s >= 0; s = scopes_[s].parent) {
      Scope& scope = scopes_[s];
      if (const int bits = scope.register_bits(name); bits != 0) {
        const auto [entry, is_new] = scope.used.emplace(name, function_.registers.size());
        if (is_new) function_.registers.push_back({std::string(name), bits});
        return {.kind = Operand::Kind::Register, .negated = negated, .index = entry->second};
      }
      if (const auto variable = scope.variables.find(name); variable != scope.variables.end()) {
        return {.kind = Operand::Kind::Symbol, .name = variable->second};
      }
    }
    return {.kind = name[0] == '%' ? Operand::Kind::Special : Operand::Kind::Symbol,
            .name = std::string(name)};
  }

  Operand find_label(std::string_view name, int scope) const {
    for (int s = scope; s >= 0; s = scopes_[s].parent) {
      if (const auto label = scopes_[s].labels.find(name); label != scopes_[s].labels.end()) {
        return {.kind = Operand::Kind::Label, .index = label->second};
      }
    }
    lexer_.fail("the function before has no label '" + std::string(name) + "'");
  }

  void resolve_jump(Instruction& jump, int scope) const {
    const bool is_indexed = jump.opcode == "brx";
    if (jump.operands.size() != (is_indexed ? 2U : 1U)) lexer_.fail("a jump has no target");
    Operand& target = jump.operands.back();
    if (!is_indexed) {
      target = find_label(target.name, scope);
      return;
    }
    for (int s = scope; s >= 0; s = scopes_[s].parent) {
      const auto list = scopes_[s].label_lists.find(target.name);
      if (list == scopes_[s].label_lists.end()) continue;
      target = {.kind = Operand::Kind::List};
      for (const std::string_view name : list->second) target.parts.push_back(find_label(name, s));
      return;
    }
    lexer_.fail("the function before has no list of labels '" + target.name + "'");
  }

  Lexer& lexer_;
  LineTable& lines_;
  Function& function_;
  int& next_id_;
  std::vector<Scope> scopes_;
  int scope_ = -1;
  std::set<std::string> names_;
  std::vector<std::pair<std::size_t, int>> jumps_;  ///< each with its scope
};

}  // namespace

void read_body(Lexer& lexer, LineTable& lines, Function& function, int& next_id) {
  lines.start_function();
  BodyReader(lexer, lines, function, next_id).read();
  function.has_body = true;
}

}  // namespace wg::ptx
