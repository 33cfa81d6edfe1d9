// Arithmetic, logic and bit fields. Most have an operation of the same name.
#include <bit>
#include <limits>

#include "emulator/decode/decoder.hpp"

namespace wg::emu {
namespace {

const Operation& operation_named(const std::string& name, Type type) {
  const Operation* operation = find_operation(name, type);
  if (operation == nullptr) throw UnknownForm{};
  return *operation;
}

std::vector<Value> read_inputs(Decoder& in, const Operation& operation) {
  if (std::ssize(in.instruction().operands) != operation.input_count + 1) throw UnknownForm{};
  std::vector<Value> inputs;
  inputs.reserve(operation.input_count);
  for (int k = 0; k < operation.input_count; ++k)
    inputs.push_back(in.read(k + 1, operation.inputs[k]));
  return inputs;
}

/// `add.cc`, `subc`, `madc` and the like. As on a card, a subtraction adds the complement.
Value with_carry(Decoder& in, Type type, bool sets_carry) {
  Builder& build = in.build;
  const std::string& opcode = in.opcode();
  const bool subtracts = opcode.starts_with("sub");
  Value a = in.read(1, type);
  Value b = in.read(2, type);
  if (subtracts) {
    b = build.apply("not", type, {b});
  } else if (opcode.starts_with("mad")) {
    a = build.apply("mul" + in.take_rest(), type, {a, b});
    b = in.read(3, type);
  } else if (!opcode.starts_with("add")) {
    throw UnknownForm{};
  }
  const Value carry = opcode.ends_with('c') ? in.carry() : build.constant(subtracts ? 1 : 0);
  if (sets_carry)
    in.write(in.carry(), build.resized(build.apply("carry", type, {a, b, carry}), type, false));
  return build.apply("add", type, {build.apply("add", type, {a, b}), carry});
}

/// 16-bit integers go through the 32-bit operations.
Value short_result(Builder& build, std::string name, Type type, std::vector<Value> inputs) {
  const Type whole{type.kind, 32};
  const bool is_shift = name == "shl" || name == "shr";
  const bool is_high = name == "mul.hi";
  const bool is_wide = name.ends_with(".wide");
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (k < (is_shift ? 1U : 2U)) inputs[k] = build.extended(inputs[k], type);
  }
  if (is_high || is_wide) name = name.substr(0, 3) + ".lo";
  const Value result = build.apply(operation_named(name, whole), inputs);
  return is_high ? build.part(result, 1, 16) : result;
}

Value integer_result(Decoder& in, const std::string& name, Type type) {
  Builder& build = in.build;
  if (type.bits != 16 && !type.is_pair) {
    const Operation& operation = operation_named(name, type);
    return build.apply(operation, read_inputs(in, operation));
  }
  std::vector<Value> inputs;
  for (std::size_t k = 1; k < in.operand_count(); ++k) inputs.push_back(in.read(k, type));
  if (!type.is_pair) return short_result(build, name, type, inputs);
  const Value low = short_result(build, name, {type.kind, 16}, inputs);
  for (Value& input : inputs) input = build.part(input, 1, 16);
  return build.packed(std::array{low, short_result(build, name, {type.kind, 16}, inputs)}, 16);
}

Value integer_instruction(Decoder& in, Type type) {
  const std::string& opcode = in.opcode();
  const bool sets_carry = in.take("cc");
  if (sets_carry || opcode == "addc" || opcode == "subc" || opcode == "madc") {
    return with_carry(in, type, sets_carry);
  }
  if (opcode != "mad24" && !(opcode == "mad" && in.instruction().has("hi"))) {
    return integer_result(in, opcode + in.take_rest(), type);
  }
  const char* add = in.take("sat") ? "add.sat" : "add";
  const std::string multiply = (opcode == "mad" ? "mul" : "mul24") + in.take_rest();
  const Value a = in.read(1, type);
  const Value b = in.read(2, type);
  const Value product = type.bits == 16 ? short_result(in.build, multiply, type, {a, b})
                                        : in.build.apply(multiply, type, {a, b});
  return in.build.apply(add, type, {product, in.read(3, type)});
}

void decode_real(Decoder& in, Type type) {
  Builder& build = in.build;
  const Rounding rounding = in.take_rounding();
  const bool flushes = in.take("ftz");
  const bool saturates = in.take("sat");
  if (in.opcode() != "div") in.take("approx");
  in.take("full");
  const std::string name = (in.opcode() == "mad" ? "fma" : in.opcode()) + in.take_rest();
  const Operation& operation = operation_named(name, type);

  std::vector<Value> inputs = read_inputs(in, operation);
  // The assembler drops the lesser or greater of a value and itself, so a NaN keeps its bits.
  if ((name == "min" || name == "max") && !flushes && inputs[0].id == inputs[1].id) {
    return in.write(in.operand(0), inputs[0], type);
  }
  for (Value& input : inputs) input = flushes ? build.apply("ftz", type, {input}) : input;
  Value result = build.with_rounding(rounding, [&] { return build.apply(operation, inputs); });
  if (flushes && type == type_f32 && (name == "mul" || name == "div" || name == "fma")) {
    // A card also flushes what reaches the least normal only by a subnormal's coarser rounding.
    for (std::size_t k = 0; k < inputs.size(); k += 2)
      inputs[k] = build.apply("add", type, {inputs[k], inputs[k]});
    const Value doubled =
        build.with_rounding(rounding, [&] { return build.apply(operation, inputs); });
    const Value least =
        build.constant(std::bit_cast<std::uint32_t>(2 * std::numeric_limits<float>::min()));
    result = build.apply("zero_below", type, {result, doubled, least});
  }
  if (flushes) result = build.apply("ftz", type, {result});
  if (saturates) result = build.apply("sat", type, {result});
  in.write(in.operand(0), result, operation.result);
}

/// Doubles hold halves' sums and products closely enough for one rounding at the end.
void decode_halves(Decoder& in, Type type) {
  Builder& build = in.build;
  in.ignore({"rn", "approx"});
  const bool flushes = in.take("ftz");
  const std::string_view limit = in.take_one_of({"sat", "relu"});
  const std::string name = (in.opcode() == "fma" ? "fma.odd" : in.opcode()) + in.take_rest();
  const Operation& operation = operation_named(name, type_f64);
  std::vector<Value> results;
  for (int half = 0; half < (type.is_pair ? 2 : 1); ++half) {
    std::vector<Value> inputs;
    for (std::size_t k = 1; k < in.operand_count(); ++k) {
      inputs.push_back(half_as_double(build, in.read(k, type), half, type, flushes));
    }
    Value result = build.apply(operation, inputs);
    if (!limit.empty()) result = build.apply(limit, type_f64, {result});
    results.push_back(double_as_half(build, result, type, flushes));
  }
  in.write(in.operand(0), type.is_pair ? build.packed(results, 16) : results[0], type);
}

}  // namespace

void decode_arithmetic(Decoder& in) {
  const Type type = in.take_type();
  if (type.is_real()) return decode_real(in, type);
  if (type.is_half()) return decode_halves(in, type);
  if (type.kind == Type::Kind::Other || type.bits == 8) throw UnknownForm{};
  if (type == type_predicate && in.operand_count() == 3) {
    const Value both = in.build.apply(in.opcode(), type, {in.read(1, type), in.read(2, type)});
    return in.write(in.operand(0), both, type);
  }
  in.write(in.operand(0), integer_instruction(in, type), type_u32);
}

}  // namespace wg::emu
