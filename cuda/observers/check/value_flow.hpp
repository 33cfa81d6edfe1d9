// How values pass between the registers and parameters of a kernel and its functions.
#pragma once

#include "observers/check/warps.hpp"

namespace wg::check {

/// What one instruction does with values. A slot is a register or a function's parameter.
struct ValueFlow {
  enum class Kind : std::uint8_t {
    Computes,
    Copies,   ///< each of `reads` to the one of `writes` at its place
    Picks,    ///< parts of `reads`: it is not known which
    Narrows,  ///< it widens, shifts or masks one value, as the packing of a struct does
    Joins,    ///< an `or`, which may only pack the parts of a struct side by side
    Loads,
    Stores,  ///< or an atomic
    Shuffles,
  };
  Kind kind = Kind::Computes;
  std::vector<int> writes;
  std::vector<int> reads;
  /// What decides where it goes, in memory or in the code; or for `Picks`, what it picks.
  std::vector<int> steers;
  /// At a function's first instruction: the variables that it may read before it sets them.
  std::vector<int> unset;
  /// A store that may copy a struct's padding: one at the same place has a lower address.
  bool may_pad = false;
  /// A load of which each access has a share in all of `writes`.
  bool gathers = false;
  int expected = -1;  ///< the slot that a compare-and-swap compares with
};

/// A module may be many times larger than one kernel, so only the kernel's instructions have room.
struct ValueFlows {
  std::vector<ValueFlow> flows;
  std::vector<int> places;  ///< in `flows`, by instruction
  int slots = 0;
  bool has_unset = false;  ///< in any flow

  const ValueFlow& of(const ptx::Instruction& instruction) const {
    return flows[places[instruction.id]];
  }
};

ValueFlows value_flows(const PreparedLaunch& launch);

}  // namespace wg::check
