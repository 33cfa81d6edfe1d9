// Rewrites decoded ops, so that a warp runs fewer of them, and cheaper ones.
#include <set>
#include <utility>

#include "emulator/decode/rewriting.hpp"

namespace wg::emu {
namespace {

/// Indices are taken apart by recursion, which must not go too deep.
constexpr int deepest_steady = 64;

using Registers = std::vector<VirtualRegister>;

template <class Read>
void for_each_read(Code& code, Read read) {
  for (Segment& segment : code.segments) {
    for (Op& op : segment.ops) std::ranges::for_each(inputs_of(op), read);
    if (segment.guard) read(*segment.guard);
    std::ranges::for_each(segment.inputs, read);
  }
}

std::vector<Constancy> constancy_of_fixed(const Registers& registers) {
  std::vector<Constancy> all(registers.size());
  for (std::size_t id = 0; id < registers.size(); ++id) {
    if (!registers[id].fixed) continue;
    using enum Fixed::Kind;
    const Fixed::Kind kind = registers[id].fixed->kind;
    all[id] = {true, kind != BlockIndex,
               kind == Constant || kind == Parameter || kind == Variable || kind == BlockSize ||
                   kind == GridSize || kind == BlockIndex};
  }
  return all;
}

/// Moves to the prologue what the kernel works out from its arguments and `threadIdx` alone.
void hoist(Code& code, Registers& registers, std::vector<Constancy>& constancy) {
  std::vector<int> writes(registers.size());
  for (const Segment& segment : code.segments) {
    for (const Op& op : segment.ops) {
      for (const Slot id : outputs_of(op)) ++writes[id];
    }
    for (const Slot id : segment.outputs) ++writes[id];
  }
  for (Segment& segment : std::span(code.segments).first(code.prologue)) {
    bool is_rounded = false;
    std::vector<Op> kept;
    for (Op& op : segment.ops) {
      if (op.in_count == 0 && op.out_count == 0) {
        is_rounded = op.run != rounding_handler(Rounding::Nearest);
      }
      const Slot out = op.out[0];
      Constancy made{op.operation != nullptr && !is_rounded && registers[out].routine == 0 &&
                         !registers[out].is_word && writes[out] == 1,
                     true, true};
      for (const Slot id : inputs_of(op)) {
        made.is_steady &= constancy[id].is_steady;
        made.is_lasting &= constancy[id].is_lasting;
        made.is_uniform &= constancy[id].is_uniform;
        made.depth = std::max(made.depth, constancy[id].depth + 1);
      }
      if (made.is_steady && made.is_lasting) {
        code.segments[code.prologue].ops.push_back(op);
        registers[out].is_hoisted = true;
        made.depth = 0;
      } else {
        kept.push_back(op);
        if (!made.is_steady || made.depth > deepest_steady) continue;
        made.writer = std::make_unique<const Op>(op);
      }
      constancy[out] = std::move(made);
    }
    segment.ops = std::move(kept);
  }
}

/// By register. One that the scheduler reads has a read more.
std::vector<int> count_reads(Code& code, const Registers& registers) {
  std::vector<int> reads(registers.size());
  for (std::size_t id = 0; id < registers.size(); ++id) reads[id] = registers[id].is_pinned ? 1 : 0;
  for_each_read(code, [&](Slot id) { ++reads[id]; });
  return reads;
}

void drop_unused(Code& code, std::vector<int>& reads) {
  for (auto segment = code.segments.rbegin(); segment != code.segments.rend(); ++segment) {
    for (auto op = segment->ops.rbegin(); op != segment->ops.rend(); ++op) {
      if (op->out_count == 0 ||
          std::ranges::any_of(outputs_of(*op), [&](Slot id) { return reads[id] > 0; })) {
        continue;
      }
      // No loop waits for what an atomic reads, if nothing looks at that.
      if (op->combine != nullptr) {
        op->polls = false;
        op->out_count = 0;
      }
      if (op->operation == nullptr) continue;
      for (const Slot id : inputs_of(*op)) --reads[id];
      op->run = nullptr;
    }
    std::erase_if(segment->ops, [](const Op& op) { return op.run == nullptr; });
  }
}

/// A comparison that only decides a jump gives its lanes straight to the scheduler.
void test_guard(Segment& segment, std::span<const int> reads) {
  static const Operation* const opposite = find_operation("not", type_u32);
  if (!segment.guard) return;
  Slot wanted = *segment.guard;
  Op* negation = nullptr;
  for (auto op = segment.ops.rbegin(); op != segment.ops.rend() && reads[wanted] == 1; ++op) {
    if (std::ranges::count(outputs_of(*op), wanted) == 0) continue;
    if (op->operation == opposite && negation == nullptr) {
      negation = &*op;
      wanted = op->in[0];
      continue;
    }
    if (op->operation == nullptr || op->operation->test == nullptr) return;
    op->run = std::exchange(op->operation, nullptr)->test;
    op->out_count = 0;
    segment.guard.reset();
    segment.test_flip = negation != nullptr ? ~LaneMask{0} : 0;
    if (negation != nullptr) segment.ops.erase(segment.ops.begin() + (negation - &segment.ops[0]));
    return;
  }
}

/// Swaps operations for cheaper ones that give the same wherever it can be seen.
void cheapen(Code& code, const Registers& registers, std::vector<int> reads) {
  std::set<const Operation*> blind_to_nans;
  for (const char* name :
       {"add", "sub", "mul", "fma", "div", "rcp", "sqrt", "rsqrt", "eq", "ne", "lt", "le"}) {
    blind_to_nans.insert(find_operation(name, type_f32));
  }
  for (Segment& segment : code.segments) {
    for (Op& op : segment.ops) {
      if (!blind_to_nans.contains(op.operation)) continue;
      for (const Slot id : inputs_of(op)) --reads[id];
    }
  }
  for (Segment& segment : code.segments) {
    for (Op& op : segment.ops) {
      const Operation* operation = op.operation;
      if (operation == nullptr) continue;
      if (operation->with_any_nan != nullptr && reads[op.out[0]] == 0) {
        op.run = operation->with_any_nan;
      } else if (operation->by_small_constant != nullptr &&
                 small_constant(registers[op.in[1]], operation->result.bits - 1) != 0) {
        op.run = operation->by_small_constant;
      }
    }
  }
}

}  // namespace

void simplify(Builder& build, bool as_written) {
  Code& code = build.code;
  build.constant(0, true);
  for_each_read(code, [&](Slot& id) { id = build.registers[id].same_as.value_or(id); });
  code.prologue = static_cast<int>(code.segments.size());
  code.block_prologue = code.prologue + 1;
  code.segments.resize(code.segments.size() + 2);
  std::vector<Constancy> constancy = constancy_of_fixed(build.registers);
  if (!as_written) hoist(code, build.registers, constancy);
  quicken_accesses(build, constancy);
  std::vector<int> reads = count_reads(code, build.registers);
  drop_unused(code, reads);
  cheapen(code, build.registers, reads);
  for (Segment& segment : code.segments) test_guard(segment, reads);
}

}  // namespace wg::emu
