// Reads one function's instructions: their suffixes, and their operands as values.
#pragma once

#include "emulator/decode/builder.hpp"
#include "emulator/decode/symbols.hpp"

namespace wg::emu {

/// Whatever does not fit throws `UnknownForm`.
class Decoder {
 public:
  Decoder(Builder& builder, const Symbols& symbols);

  /// Appends to the latest segment. Throws `Unsupported`.
  void decode(const ptx::Instruction& instruction);

  const ptx::Instruction& instruction() const { return *build.instruction; }
  const std::string& opcode() const { return instruction().opcode; }
  const ptx::Operand& operand(std::size_t index) const;
  std::size_t operand_count() const { return instruction().operands.size(); }
  /// A list's parts, or else the operand alone.
  std::span<const ptx::Operand> parts(std::size_t index) const;

  // Each suffix must be taken once.
  bool take(std::string_view suffix);
  /// The first of these that is there; or else empty.
  std::string_view take_one_of(std::initializer_list<std::string_view> suffixes);
  /// Takes all that are one of these, or start with one that ends in ':'.
  void ignore(std::initializer_list<std::string_view> suffixes);
  /// The last of the types that are left, with its name in `name` if that is given.
  Type take_type(std::string_view* name = nullptr);
  Rounding take_rounding();
  /// All that are left, each after a dot.
  std::string take_rest();

  /// In a register of `type`'s width.
  Value read(const ptx::Operand& operand, Type type);
  Value read(std::size_t index, Type type) { return read(operand(index), type); }
  /// Takes effect at the instruction's end, for the lanes that its guard lets through.
  void write(const ptx::Operand& operand, Value value, Type type);
  void write(Value target, Value value);
  /// The narrow register that `operand` names, or a spare one for `_`.
  Value target(const ptx::Operand& operand);
  std::optional<Value> guard() const { return guard_; }

  const Symbols::Symbol& symbol(const ptx::Operand& operand) const;
  /// The registers that hold a parameter or result of a call, 8 bytes each.
  const std::vector<Value>& words(const ptx::Storage& parameter);
  Value address_of(const Symbols::Symbol& symbol, std::int64_t offset, bool is_wide);
  Value carry() const { return carry_; }
  /// How many bytes `alloca` has taken in this call of the function. It is wide.
  Value stack_use() const { return stack_use_; }

  Builder& build;
  const Symbols& symbols;
  const ptx::Function& function;

 private:
  Value value_of(const ptx::Operand& operand) const;
  void finish_writes();

  std::vector<Value> registers_;
  std::map<Slot, int> write_counts_;
  std::map<std::pair<std::string, std::int64_t>, std::vector<Value>> words_;
  Value carry_;
  Value stack_use_;

  // Of the instruction in hand.
  std::vector<std::string_view> suffixes_;
  std::optional<Value> guard_;
  Slot first_new_ = 0;
  std::vector<std::pair<Value, Value>> writes_;
};

// Each family of instructions returns false for an opcode that is not its own.
bool decode_move(Decoder& in);
bool decode_access(Decoder& in);
bool decode_control(Decoder& in);
bool decode_comparison(Decoder& in);
bool decode_video(Decoder& in);
bool decode_tile_instruction(Decoder& in);
bool decode_texture_instruction(Decoder& in);
bool decode_stack_instruction(Decoder& in);
void decode_conversion(Decoder& in);
/// Any other instruction.
void decode_arithmetic(Decoder& in);

Value read_special(Decoder& in, const std::string& name);
/// Copies to local memory the parameters whose addresses are taken.
void spill_parameters(Decoder& in);
/// At the start of a function that uses `alloca`.
void clear_stack(Decoder& in);

/// Part `index` of halves of `type`, as a double.
Value half_as_double(Builder& build, Value halves, int index, Type type, bool flushes);
Value double_as_half(Builder& build, Value real, Type type, bool flushes);
/// `name` is as in `setp`: "lt", "geu".
Value compared(Builder& build, std::string_view name, Type type, Value a, Value b);

/// What a student would call an instruction that the emulator lacks.
std::string lacking_feature(const ptx::Instruction& instruction);

}  // namespace wg::emu
