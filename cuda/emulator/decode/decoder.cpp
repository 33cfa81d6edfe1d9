#include "emulator/decode/decoder.hpp"

#include "emulator/emulator.hpp"
#include "ptx/flow.hpp"

namespace wg::emu {
namespace {

using OperandKind = ptx::Operand::Kind;

constexpr std::int64_t max_parameter_bytes = 32 << 10;

std::optional<Type> type_named(std::string_view name) {
  using enum Type::Kind;
  static const std::map<std::string_view, Type> types{{"b8", {Unsigned, 8}},
                                                      {"b16", {Unsigned, 16}},
                                                      {"b32", type_u32},
                                                      {"b64", type_u64},
                                                      {"u8", {Unsigned, 8}},
                                                      {"u16", {Unsigned, 16}},
                                                      {"u32", type_u32},
                                                      {"u64", type_u64},
                                                      {"s8", {Signed, 8}},
                                                      {"s16", {Signed, 16}},
                                                      {"s32", type_s32},
                                                      {"s64", type_s64},
                                                      {"f16", {Half, 16}},
                                                      {"bf16", {Brain, 16}},
                                                      {"f32", type_f32},
                                                      {"f64", type_f64},
                                                      {"f16x2", {Half, 32, true}},
                                                      {"bf16x2", {Brain, 32, true}},
                                                      {"u16x2", {Unsigned, 32, true}},
                                                      {"s16x2", {Signed, 32, true}},
                                                      {"e4m3x2", {Other, 16, true}},
                                                      {"e5m2x2", {Other, 16, true}},
                                                      {"tf32", {Other, 32}},
                                                      {"pred", type_predicate}};
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Decoder::Decoder(Builder& builder, const Symbols& symbols)
    : build(builder),
      symbols(symbols),
      function(*builder.code.routines[builder.routine].function),
      carry_(builder.fresh(false)),
      stack_use_(builder.fresh(true)) {
  for (const ptx::Register& each : function.registers)
    registers_.push_back(build.fresh(each.bits > 32));
  for (const ptx::Instruction& instruction : function.instructions) {
    for (const int index : ptx::registers_written(instruction))
      ++write_counts_[registers_[index].id];
  }
}

void Decoder::decode(const ptx::Instruction& instruction) {
  build.instruction = &instruction;
  suffixes_.assign(instruction.suffixes.begin(), instruction.suffixes.end());
  writes_.clear();
  try {
    if (&instruction == function.instructions.data()) {
      spill_parameters(*this);
      clear_stack(*this);
    }
    guard_.reset();
    if (instruction.guard) guard_ = read(*instruction.guard, type_predicate);
    first_new_ = static_cast<Slot>(build.registers.size());
    if (opcode() == "cvt") {
      decode_conversion(*this);
    } else if (!decode_move(*this) && !decode_access(*this) && !decode_control(*this) &&
               !decode_comparison(*this) && !decode_video(*this) &&
               !decode_tile_instruction(*this) && !decode_texture_instruction(*this) &&
               !decode_stack_instruction(*this)) {
      decode_arithmetic(*this);
    }
    if (!suffixes_.empty()) throw UnknownForm{};
    finish_writes();
  } catch (const UnknownForm&) {
    throw Unsupported(instruction.place, lacking_feature(instruction));
  }
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) throw UnknownForm{};
  return instruction().operands[index];
}

std::span<const ptx::Operand> Decoder::parts(std::size_t index) const {
  const ptx::Operand& whole = operand(index);
  if (whole.kind != OperandKind::List) return {&whole, 1};
  if (whole.parts.empty()) throw UnknownForm{};
  return whole.parts;
}

bool Decoder::take(std::string_view suffix) {
  return !take_one_of({suffix}).empty();
}

std::string_view Decoder::take_one_of(std::initializer_list<std::string_view> suffixes) {
  const auto found = std::ranges::find_first_of(suffixes_, suffixes);
  if (found == suffixes_.end()) return {};
  const std::string_view suffix = *found;
  suffixes_.erase(found);
  return suffix;
}

void Decoder::ignore(std::initializer_list<std::string_view> suffixes) {
  for (const std::string_view ignored : suffixes) {
    std::erase_if(suffixes_, [&](std::string_view suffix) {
      return ignored.ends_with(':') ? suffix.starts_with(ignored) : suffix == ignored;
    });
  }
}

Type Decoder::take_type(std::string_view* name) {
  for (std::size_t i = suffixes_.size(); i-- > 0;) {
    const std::optional<Type> type = type_named(suffixes_[i]);
    if (!type) continue;
    if (name != nullptr) *name = suffixes_[i];
    suffixes_.erase(suffixes_.begin() + static_cast<std::ptrdiff_t>(i));
    return *type;
  }
  throw UnknownForm{};
}

Rounding Decoder::take_rounding() {
  const std::string_view name = take_one_of({"rn", "rz", "rm", "rp"});
  return name == "rz"   ? Rounding::Zero
         : name == "rm" ? Rounding::Down
         : name == "rp" ? Rounding::Up
                        : Rounding::Nearest;
}

std::string Decoder::take_rest() {
  std::string rest;
  for (const std::string_view suffix : suffixes_) rest.append(".").append(suffix);
  suffixes_.clear();
  return rest;
}

Value Decoder::value_of(const ptx::Operand& operand) const {
  const bool is_plain = operand.kind == OperandKind::Register && operand.value == 0;
  if (!is_plain || function.registers[operand.index].bits > 64) throw UnknownForm{};
  return registers_[operand.index];
}

Value Decoder::read(const ptx::Operand& operand, Type type) {
  switch (operand.kind) {
    case OperandKind::Integer:
      if (type == type_predicate) return build.constant(operand.value != 0 ? ~0U : 0U);
      return build.constant(operand.value, type.is_wide());
    case OperandKind::Float32:
    case OperandKind::Float64:
      return build.constant(ptx::real_bits(operand, type.bits), type.is_wide());
    case OperandKind::Special:
      return build.resized(read_special(*this, operand.name), type_u32, type.is_wide());
    case OperandKind::Symbol:
      return address_of(symbol(operand), operand.value, type.is_wide());
    default:
      Value value = value_of(operand);
      value.id = build.registers[value.id].same_as.value_or(value.id);
      if (operand.negated) value = build.apply("not", type_u32, {value});
      return build.resized(value, type_u32, type.is_wide());
  }
}

Value Decoder::target(const ptx::Operand& operand) {
  const Value value = operand.kind == OperandKind::Sink ? build.fresh(false) : value_of(operand);
  if (value.is_wide) throw UnknownForm{};
  return value;
}

void Decoder::write(const ptx::Operand& operand, Value value, Type type) {
  if (operand.kind == OperandKind::Sink) return;
  const Value target = value_of(operand);
  write(target, build.resized(value, type, target.is_wide));
}

void Decoder::write(Value target, Value value) {
  writes_.emplace_back(target, guard_ ? build.select(*guard_, value, target) : value);
}

void Decoder::finish_writes() {
  // Where the last op made all the results, it may as well put them in their places.
  std::vector<Op>& ops = build.segment().ops;
  if (!ops.empty() && std::ssize(writes_) == ops.back().out_count) {
    Op last = ops.back();
    bool is_direct = true;
    for (int k = 0; k < last.out_count; ++k) {
      is_direct &= last.out[k] == writes_[k].second.id && last.out[k] >= first_new_;
      last.out[k] = writes_[k].first.id;
    }
    if (is_direct) {
      ops.back() = last;
      return;
    }
  }
  for (const auto& [target, value] : writes_) {
    if (build.registers[value.id].fixed && write_counts_[target.id] == 1) {
      build.registers[target.id].same_as = value.id;
    } else {
      build.apply("mov", target.is_wide ? type_u64 : type_u32, {value});
      ops.back().out[0] = target.id;
    }
  }
}

const Symbols::Symbol& Decoder::symbol(const ptx::Operand& operand) const {
  const Symbols::Symbol* found =
      operand.kind == OperandKind::Symbol ? symbols.find(build.routine, operand.name) : nullptr;
  if (found == nullptr) throw UnknownForm{};
  return *found;
}

const std::vector<Value>& Decoder::words(const ptx::Storage& parameter) {
  if (parameter.space != ptx::Space::Param || parameter.bytes > max_parameter_bytes)
    throw UnknownForm{};
  // Every call declares its own `param0`, and they can all share registers.
  const std::string name = parameter.name.substr(0, parameter.name.find(ptx::unique_mark));
  std::vector<Value>& words = words_[{name, parameter.bytes}];
  while (std::ssize(words) * 8 < parameter.bytes) {
    words.push_back(build.fresh(true));
    build.registers.back().is_word = true;
  }
  return words;
}

Value Decoder::address_of(const Symbols::Symbol& symbol, std::int64_t offset, bool is_wide) {
  if (!symbol.address) throw UnknownForm{};
  const Address& address = *symbol.address;
  if (address.area == Area::Shared) {
    const auto bits =
        static_cast<std::uint32_t>(address.shared_bits(build.code.shared_shift) + offset);
    return build.constant(bits, is_wide);
  }
  if (!is_wide) throw UnknownForm{};
  if (address.area == Area::Variable) {
    return build.fixed({.kind = Fixed::Kind::Variable,
                        .is_wide = true,
                        .value = static_cast<std::uint64_t>(offset),
                        .index = static_cast<int>(address.index)});
  }
  const Value start = build.constant(address.bits() + offset, true);
  if (symbol.level_bytes == 0) return start;
  const Value level{build.code.routines[build.routine].level};
  return build.apply("mad.wide", type_u32, {level, build.constant(symbol.level_bytes), start});
}

}  // namespace wg::emu
