#include "ptx/declarations.hpp"

#include <bit>
#include <charconv>

#include "core/geometry.hpp"

namespace wg::ptx {
namespace {

constexpr std::int64_t max_variable_bytes = std::int64_t{1} << 40;

/// `name + 4` or `generic(name) + 4`.
Operand read_symbol(Lexer& lexer) {
  Operand symbol{.kind = Operand::Kind::Symbol};
  symbol.name = lexer.expect(Token::Kind::Name, "a name");
  if (symbol.name == "generic" && lexer.accept("(")) {
    symbol.name = lexer.expect(Token::Kind::Name, "a name");
    lexer.expect(")");
  }
  symbol.value = read_displacement(lexer);
  return symbol;
}

void read_initial_scalar(Lexer& lexer, const DeclaredType& type, Storage& storage) {
  const std::int64_t offset = std::ssize(storage.initial);
  std::uint64_t bits = 0;
  if (lexer.at(Token::Kind::Name)) {
    storage.addresses.emplace_back(offset, read_symbol(lexer));
  } else if (const Operand literal = lexer.take_literal(); lexer.accept("(")) {
    // A packed struct's pointer comes a byte at a time: `0xFF(name), 0xFF00(name), ...`.
    Operand symbol = read_symbol(lexer);
    lexer.expect(")");
    if (literal.value == 0xff) storage.addresses.emplace_back(offset, std::move(symbol));
  } else {
    bits = type.is_real ? real_bits(literal, type.bits) : literal.value;
  }
  for (int shift = 0; shift < type.bits; shift += 8) {
    storage.initial.push_back(static_cast<std::byte>(shift < 64 ? bits >> shift : 0));
  }
}

void read_initial_value(Lexer& lexer, const DeclaredType& type, Storage& storage) {
  int depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (!lexer.at("}")) read_initial_scalar(lexer, type, storage);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("expected '}'");

  if (storage.bytes == 0) storage.bytes = std::ssize(storage.initial);
  const bool addresses_fit = storage.addresses.empty() ||
                             storage.addresses.back().first + 8 <= std::ssize(storage.initial);
  if (std::ssize(storage.initial) > storage.bytes || !addresses_fit) {
    lexer.fail("the initial value does not fit its variable");
  }
}

}  // namespace

std::uint64_t real_bits(const Operand& literal, int bits) {
  if (literal.kind == Operand::Kind::Float64 && bits == 32) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(literal.value)));
  }
  if (literal.kind == Operand::Kind::Float32 && bits == 64) {
    const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
    return std::bit_cast<std::uint64_t>(static_cast<double>(single));
  }
  return literal.value;
}

std::optional<Space> space_named(std::string_view directive) {
  if (directive == ".global") return Space::Global;
  if (directive == ".shared") return Space::Shared;
  if (directive == ".const") return Space::Constant;
  if (directive == ".local") return Space::Local;
  if (directive == ".param") return Space::Param;
  return std::nullopt;
}

std::int64_t read_displacement(Lexer& lexer) {
  std::uint64_t sum = 0;
  while (lexer.at("+") || lexer.at("-")) sum += lexer.take_literal().value;
  return static_cast<std::int64_t>(sum);
}

DeclaredType read_type(Lexer& lexer) {
  DeclaredType type;
  bool of_pointee = false;
  while (lexer.at(Token::Kind::Dotted)) {
    const std::string_view word = lexer.take().text;
    if (word == ".align") {
      const auto align = static_cast<unsigned>(lexer.take_count(1 << 30));
      if (!std::has_single_bit(align)) lexer.fail("an alignment must be a power of two");
      if (!of_pointee) type.align = static_cast<int>(align);
    } else if (word == ".attribute") {
      while (!lexer.accept(")") && !lexer.at(Token::Kind::End)) {
        type.is_managed |= lexer.take().text == ".managed";
      }
    } else if (word == ".ptr") {
      of_pointee = true;
    } else if (word == ".pred") {
      type.bits = 1;
    } else if (word == ".v2" || word == ".v4") {
      type.count = word[2] - '0';
    } else if (const auto digits = word.find_first_of("1368"); digits <= 3) {
      std::from_chars(word.begin() + digits, word.end(), type.bits);
      if (type.bits > 128 || type.bits % 8 != 0) lexer.fail("unknown type");
      if (word.ends_with("x2")) type.bits *= 2;
      type.is_real = word[1] == 'f';
    }
  }
  return type;
}

Storage read_storage(Lexer& lexer, Space space, const DeclaredType& type) {
  Storage storage{.space = space, .bytes = divide_up(type.bits, 8) * type.count};
  storage.name = lexer.expect(Token::Kind::Name, "a name");
  storage.is_managed = type.is_managed;
  storage.align = std::max({type.align, static_cast<int>(storage.bytes), 1});
  while (lexer.accept("[")) {
    const std::int64_t most = max_variable_bytes / std::max<std::int64_t>(storage.bytes, 1);
    storage.bytes *= lexer.at("]") ? 0 : lexer.take_count(most);
    lexer.expect("]");
  }
  if (!lexer.accept("=")) return storage;
  if (type.bits == 0) {  // a sampler's settings
    lexer.skip_section();
  } else {
    read_initial_value(lexer, type, storage);
  }
  return storage;
}

}  // namespace wg::ptx
