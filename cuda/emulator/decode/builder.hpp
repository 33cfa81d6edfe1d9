// Emits ops on virtual registers, which get their slots at the end.
#pragma once

#include "emulator/ops/operations.hpp"

namespace wg::emu {

/// A virtual register. Until slots are given out, its `id` stands wherever a `Slot` does.
struct Value {
  Slot id = 0;
  bool is_wide = false;
};

struct VirtualRegister {
  bool is_wide = false;
  int routine = 0;
  std::optional<Fixed> fixed;
  std::optional<Slot> same_as;  ///< a fixed one
  bool is_pinned = false;       ///< the scheduler reads or writes it after its segment's end
  bool is_word = false;         ///< of a parameter or result
  bool is_hoisted = false;      ///< a prologue writes it
};

/// Thrown where an instruction has a form that the emulator lacks.
struct UnknownForm {};

class Builder {
 public:
  explicit Builder(Code& code) : code(code) {}

  Value fresh(bool is_wide);
  Value fixed(const Fixed& fixed);
  Value constant(std::uint64_t bits, bool is_wide = false);
  /// Keeps `value` past the end of the segment.
  Slot pin(Value value);

  /// Emits `find_operation(name, type)`. Inputs of the other width are cut or extended with zeros.
  Value apply(std::string_view name, Type type, std::initializer_list<Value> inputs);
  Value apply(const Operation& operation, std::span<const Value> inputs);
  Value select(Value condition, Value if_true, Value if_false);
  /// `value`, of `type`, in a register of that width.
  Value resized(Value value, Type type, bool is_wide);
  /// A narrow register's upper bits may hold anything. This makes them follow `type`'s sign.
  Value extended(Value value, Type type);
  /// Part `index` of `value`, where each has `bits`.
  Value part(Value value, int index, int bits);
  /// `parts` of `bits` each, side by side from the lowest.
  Value packed(std::span<const Value> parts, int bits);

  /// Appends `op` to the latest segment, with `inputs`, and returns `count` new outputs.
  std::array<Value, 4> emit(Op op, std::span<const Value> inputs, int count, bool are_wide,
                            int steps = 1);
  /// For the time that `emit_rounded` emits, real arithmetic rounds so.
  template <class Emit>
  Value with_rounding(Rounding rounding, Emit emit_rounded) {
    if (rounding == Rounding::Nearest) return emit_rounded();
    set_rounding(rounding);
    const Value result = emit_rounded();
    set_rounding(Rounding::Nearest);
    return result;
  }

  Segment& segment() { return code.segments.back(); }

  Code& code;
  std::vector<VirtualRegister> registers;
  int routine = 0;
  const ptx::Instruction* instruction = nullptr;

 private:
  void set_rounding(Rounding rounding);

  std::map<Fixed, Value> fixed_;
};

/// Rewrites the ops so that they do the same in less time. In a build `as_written` no op moves, so
/// that an unset variable stays zero.
void simplify(Builder& build, bool as_written);

/// Replaces the virtual registers in `code` with slots, and makes each segment's `masked_ops`.
void assign_slots(Code& code, const std::vector<VirtualRegister>& registers);

}  // namespace wg::emu
