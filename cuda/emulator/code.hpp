// A kernel as decoded. Each PTX instruction becomes a few ops, each one loop over a warp's lanes.
#pragma once

#include <array>

#include "emulator/emulator.hpp"

namespace wg::emu {

struct Warp;
struct Op;
struct Exchange;
struct Operation;

/// Where a register's 32 values are, in bytes from the start of a warp's frame. A value takes
/// 4 bytes, or 8 in a wide register. A predicate has all bits set or none.
using Slot = std::uint32_t;

constexpr Slot slot_bytes(bool is_wide) {
  return warp_size * (is_wide ? 8 : 4);
}

using Handler = void (*)(Warp&, const Op&);
/// What an atomic makes of the old value and its operands.
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);
/// A shuffle, vote, match or reduction, for the `callers` whose mask names `members`.
using Collective = void (*)(Exchange&, LaneMask callers, LaneMask members);

/// How a quick access reads its first input. A lane's address is that times `Op::scale`, plus the
/// last input, which is the same in all threads, plus the displacement.
enum class IndexForm : std::uint8_t { Wide, Signed, Unsigned };

/// An op may write every lane of its outputs. Only memory is spared the lanes that are not active.
struct Op {
  Handler run = nullptr;
  std::array<Slot, 4> out{};
  std::array<Slot, 10> in{};  ///< for an access: its address, its guard, then its values
  std::uint8_t out_count = 0;
  std::uint8_t in_count = 0;

  // For an access.
  std::uint8_t bytes = 0;     ///< for each lane
  std::uint8_t elements = 1;  ///< of a vector
  bool is_guarded = false;
  bool in_shared_space = false;  ///< the address has 32 bits
  bool polls = false;            ///< a loop around it may be waiting for another thread
  std::int64_t displacement = 0;

  // For a quick access, which has its `Pattern` in place of a guard.
  bool may_be_quick = false;
  /// The input before the last is a part of the index too. It is in the first warp's frame.
  bool has_block_part = false;
  IndexForm index_form = IndexForm::Wide;
  std::uint32_t scale = 1;
  std::uint32_t site = 0;        ///< in `BlockState::sites`
  Handler by_pattern = nullptr;  ///< as in `QuickHandlers`
  Handler general = nullptr;     ///< for any addresses at all

  // For a `range_comparison`, whose `general` is the plain one.
  bool is_index_second = false;
  bool holds_below = false;  ///< this and the next: for an index on that side of the bound
  bool holds_above = false;

  Combine combine = nullptr;
  Combine combine_in_global = nullptr;
  const Operation* operation = nullptr;  ///< where the op does nothing but work out its output
  const ptx::Instruction* instruction = nullptr;
};

struct Edge {
  int segment = -1;
  bool goes_back = false;
  std::int64_t order = 0;  ///< of a warp's waiting lanes, those with the lowest run first
};

/// Instructions that run in a row with the same lanes: a basic block, or a part of one.
struct Segment {
  enum class End : std::uint8_t {
    Next,
    Jump,
    IndexedJump,  ///< input: the index in `targets`
    Call,         ///< inputs and outputs: the arguments and the results, in 8-byte words
    CallPointer,  ///< likewise, with the pointer as the last input
    Return,
    Exit,
    Trap,
    Print,   ///< as a call
    Assert,  ///< as a call
    Malloc,  ///< as a call
    Free,    ///< as a call
    /// Inputs: its number, its count of threads, and with a `reduction` a predicate.
    NamedBarrier,
    Barrier,   ///< with a `reduction`: a predicate in, the result out
    WarpSync,  ///< inputs: the mask and up to three operands; outputs: a value and a predicate
  };
  enum class Reduction : std::uint8_t { None, Count, All, Any };

  std::vector<Op> ops;         ///< for when every live lane is active
  std::vector<Op> masked_ops;  ///< these keep the registers of the other lanes
  std::span<const ptx::Instruction> instructions;
  int steps = 0;  ///< of the budget

  End end = End::Next;
  std::optional<Slot> guard;  ///< lanes for which it is false go to `next`
  /// Set where an op leaves the guard in `Warp::tested`. These lanes of that are the opposite.
  std::optional<LaneMask> test_flip;
  Edge next;
  std::vector<Edge> targets;
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  int callee = 0;  ///< in `Code::routines`
  Collective collective = nullptr;
  Reduction reduction = Reduction::None;
  bool only_arrives = false;  ///< at a named barrier, and does not wait there

  /// Null for the empty segment at a function's end.
  const ptx::Instruction* last() const {
    return instructions.empty() ? nullptr : &instructions.back();
  }
};

/// A function has one set of registers. A recursive call saves them.
struct Routine {
  const ptx::Function* function = nullptr;
  int entry = 0;
  std::vector<Slot> parameters;  ///< in 8-byte words
  std::vector<Slot> results;
  int max_levels = 1;  ///< of calls to it that a thread may be in
  bool is_recursive = false;
  std::int64_t stack_bytes = 0;  ///< the least that a card needs for one recursive call
  Slot level = 0;                ///< how many it is in already, where recursive
  std::vector<std::pair<Slot, bool>> registers;  ///< to save, each with whether it is wide
};

/// A register that no op writes.
struct Fixed {
  enum class Kind : std::uint8_t {
    Constant,
    Parameter,  ///< `bytes` at offset `value` of parameter `index`
    Variable,   ///< the address of the module's variable `index`, plus `value`
    ThreadIndex,
    BlockIndex,  ///< this and those about it: `index` is the axis
    BlockSize,
    GridSize,
    Lane,
    WarpIndex,
    LanesBelow,  ///< the mask of the lanes below this one plus `index`, exclusive-or `value`
    LaneBit,
    SharedBytes,  ///< the dynamic ones, plus `value`
  };
  Kind kind = Kind::Constant;
  bool is_wide = false;
  std::uint64_t value = 0;
  int index = 0;
  int bytes = 0;
  bool is_signed = false;

  auto operator<=>(const Fixed&) const = default;
};

/// A region, and where it is in the block's shared memory or in a thread's local memory.
struct PlacedRegion {
  Region region;
  std::int64_t position = 0;
  bool is_dynamic = false;
};

struct Code {
  std::vector<Segment> segments;
  std::vector<Routine> routines;  ///< the kernel first
  std::map<std::uint32_t, int> routine_of_function;

  Slot frame_bytes = 0;
  std::vector<std::pair<Slot, Fixed>> fixed;
  /// In `segments`: the ops that give the same in every block, and so run once for each warp.
  int prologue = -1;
  int block_prologue = -1;  ///< these run once for each block, on its first warp
  std::uint32_t site_count = 0;
  Slot spare_addresses = 0;  ///< a wide register for a quick access that cannot be quick
  /// Registers that may be read before they are written, each with whether it is wide.
  std::vector<std::pair<Slot, bool>> zeroed;

  std::vector<PlacedRegion> shared;
  unsigned shared_shift = 0;      ///< see `Address::shared_bits`
  std::int64_t shared_bytes = 0;  ///< up to the dynamic ones
  std::vector<PlacedRegion> local;
  std::int64_t local_bytes = 0;  ///< of one thread

  bool has_barrier_reductions = false;
  bool calls_pointers = false;
  bool syncs_grid = false;
  bool uses_heap = false;
};

/// Decoded once for as long as the module lives. Safe on any thread. Throws `Unsupported`.
std::shared_ptr<const Code> code_of(const std::shared_ptr<const ptx::Module>& module,
                                    const ptx::Function& kernel, Shortcuts shortcuts);

/// "tile" for the symbol of `__shared__ float tile[]` in any function or namespace.
std::string source_name(const std::string& symbol);

}  // namespace wg::emu
