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
  bool is_lasting = false;  ///< each thread has the same value in every block
  bool is_shared = false;   ///< and all threads have the same
};

/// 0 unless the register is a constant from 1 to `most`.
inline std::uint32_t small_constant(const VirtualRegister& one, std::uint32_t most) {
  const bool is_constant = one.fixed && one.fixed->kind == Fixed::Kind::Constant;
  return is_constant && one.fixed->value <= most ? one.fixed->value : 0;
}

/// Gives each plain load and store its quick handlers, the index that its address was made from,
/// and an op before it that finds the pattern of that index.
void quicken_accesses(Builder& build, std::span<const Constancy> constancy);

}  // namespace wg::emu
