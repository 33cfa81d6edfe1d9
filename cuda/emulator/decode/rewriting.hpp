// What the passes that rewrite decoded ops share.
#pragma once

#include "emulator/decode/builder.hpp"

namespace wg::emu {

inline std::span<Slot> inputs_of(Op& op) {
  return std::span(op.in).first(op.in_count);
}

inline std::span<const Slot> outputs_of(const Op& op) {
  return std::span(op.out).first(op.out_count);
}

/// What is known of a virtual register before the kernel runs.
struct Constancy {
  bool is_steady = false;   ///< it follows from the launch, `blockIdx` and `threadIdx` alone
  bool is_lasting = false;  ///< and each thread has the same value in every block
  bool is_uniform = false;  ///< it is steady, and the same in all threads of a block
  int depth = 0;            ///< of the ops that lead to a steady one
  std::unique_ptr<const Op> writer;  ///< of a steady one that is neither fixed nor lasting

  bool is_shared() const { return is_lasting && is_uniform; }
};

inline Op binary_op(const Operation& operation, Slot one, Slot other) {
  return {.run = operation.run,
          .in = {one, other},
          .out_count = 1,
          .in_count = 2,
          .operation = &operation};
}

/// Appends `op` to one of the two prologues. Returns its output, which is a new register.
inline Slot add_to_prologue(Builder& build, int prologue, Op op) {
  op.out[0] = build.fresh(op.operation->result.is_wide()).id;
  build.registers.back().routine = 0;
  build.registers.back().is_hoisted = true;
  build.code.segments[prologue].ops.push_back(op);
  return op.out[0];
}

/// 0 unless the register is a constant from 1 to `most`.
inline std::uint32_t small_constant(const VirtualRegister& one, std::uint32_t most) {
  const bool is_constant = one.fixed && one.fixed->kind == Fixed::Kind::Constant;
  return is_constant && one.fixed->value <= most ? one.fixed->value : 0;
}

/// Gives each plain load and store its quick handlers, the index that its address was made from,
/// and an op before it that finds the pattern of that index. Comparisons of indices get a shortcut
/// too.
void quicken_accesses(Builder& build, std::span<const Constancy> constancy);

}  // namespace wg::emu
