#include "emulator/decode/builder.hpp"

namespace wg::emu {

Value Builder::fresh(bool is_wide) {
  registers.push_back({.is_wide = is_wide, .routine = routine});
  return {static_cast<Slot>(registers.size() - 1), is_wide};
}

Value Builder::fixed(const Fixed& fixed) {
  const auto [entry, is_new] = fixed_.try_emplace(fixed);
  if (is_new) {
    entry->second = fresh(fixed.is_wide);
    registers.back().fixed = fixed;
  }
  return entry->second;
}

Value Builder::constant(std::uint64_t bits, bool is_wide) {
  return fixed({.is_wide = is_wide, .value = is_wide ? bits : static_cast<std::uint32_t>(bits)});
}

Slot Builder::pin(Value value) {
  registers[value.id].is_pinned = true;
  return value.id;
}

std::array<Value, 4> Builder::emit(Op op, std::span<const Value> inputs, int count, bool are_wide,
                                   int steps) {
  for (const Value input : inputs) op.in.at(op.in_count++) = input.id;
  std::array<Value, 4> outputs;
  for (int k = 0; k < count; ++k) {
    outputs.at(k) = fresh(are_wide);
    op.out[op.out_count++] = outputs[k].id;
  }
  op.instruction = instruction;
  segment().ops.push_back(op);
  segment().steps += steps;
  return outputs;
}

Value Builder::apply(const Operation& operation, std::span<const Value> inputs) {
  if (std::ssize(inputs) != operation.input_count) throw UnknownForm{};
  std::array<Value, 4> fitted;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    fitted[k] = resized(inputs[k], type_u32, operation.inputs[k].is_wide());
  }
  return emit({.run = operation.run, .operation = &operation},
              std::span(fitted).first(inputs.size()), 1, operation.result.is_wide(),
              operation.steps)[0];
}

Value Builder::apply(std::string_view name, Type type, std::initializer_list<Value> inputs) {
  const Operation* operation = find_operation(name, type);
  if (operation == nullptr) throw UnknownForm{};
  return apply(*operation, inputs);
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  return apply("selp", if_true.is_wide ? type_u64 : type_u32, {if_true, if_false, condition});
}

Value Builder::resized(Value value, Type type, bool is_wide) {
  if (value.is_wide == is_wide) return value;
  if (value.is_wide) return apply("narrow", type_u64, {value});
  return apply("widen", type.is_signed() ? type_s32 : type_u32, {extended(value, type)});
}

Value Builder::extended(Value value, Type type) {
  if (type.bits != 8 && type.bits != 16) return value;
  return apply(type.bits == 8 ? "extend8" : "extend16", type.is_signed() ? type_s32 : type_u32,
               {value});
}

Value Builder::part(Value value, int index, int bits) {
  const Type whole = value.is_wide ? type_u64 : type_u32;
  if (index != 0) value = apply("shr", whole, {value, constant(index * bits)});
  return resized(value, whole, bits > 32);
}

Value Builder::packed(std::span<const Value> parts, int bits) {
  const Type whole{Type::Kind::Unsigned, std::max(bits * static_cast<int>(parts.size()), 32)};
  Value result = extended(parts[0], {Type::Kind::Unsigned, bits});
  for (std::size_t k = 1; k < parts.size(); ++k) {
    const Value part = extended(parts[k], {Type::Kind::Unsigned, bits});
    result = apply("or", whole, {result, apply("shl", whole, {part, constant(k * bits)})});
  }
  return result;
}

void Builder::set_rounding(Rounding rounding) {
  constexpr int steps = 12;
  emit({rounding_handler(rounding)}, {}, 0, false, steps);
}

}  // namespace wg::emu
