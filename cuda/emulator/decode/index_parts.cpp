#include "emulator/decode/index_parts.hpp"

namespace wg::emu {

std::optional<IndexParts> IndexSplitter::parts_of(Slot id) {
  const Constancy& constancy = constancy_[id];
  if (constancy.is_lasting) return IndexParts{.of_thread = id};
  if (!constancy.is_steady) return {};
  if (constancy.is_uniform) return IndexParts{.of_block = for_block(id)};
  if (const auto found = known_.find(id); found != known_.end()) return found->second;
  return known_[id] = parts_of_result(*constancy.writer);
}

Slot IndexSplitter::for_block(Slot id) {
  if (constancy_[id].is_lasting || !constancy_[id].writer) return id;
  if (const auto found = for_block_.find(id); found != for_block_.end()) return found->second;
  Op op = *constancy_[id].writer;
  for (Slot& input : inputs_of(op)) input = for_block(input);
  return for_block_[id] = add_to_prologue(build_, build_.code.block_prologue, op);
}

IndexParts IndexSplitter::sum(const IndexParts& one, const IndexParts& other,
                              const Operation& add_or_subtract) {
  const auto join = [&](Part left, Part right, int prologue) -> Part {
    if (!right) return left;
    const Slot first = left.value_or(build_.constant(0).id);
    return add_to_prologue(build_, prologue, binary_op(add_or_subtract, first, *right));
  };
  return {join(one.of_thread, other.of_thread, build_.code.prologue),
          join(one.of_block, other.of_block, build_.code.block_prologue)};
}

/// `other` must be the same in all threads of the launch, unless `one` is so in all of a block.
std::optional<IndexParts> IndexSplitter::product(Slot one, Slot other, const Operation& operation) {
  const auto times = [&](Part part, int prologue) -> Part {
    if (!part) return {};
    return add_to_prologue(build_, prologue, binary_op(operation, *part, for_block(other)));
  };
  const Constancy &left = constancy_[one], &right = constancy_[other];
  if (left.is_lasting && right.is_lasting) return IndexParts{times(one, build_.code.prologue)};
  if (left.is_uniform && right.is_uniform) {
    return IndexParts{.of_block = times(for_block(one), build_.code.block_prologue)};
  }
  const std::optional<IndexParts> parts = right.is_shared() ? parts_of(one) : std::nullopt;
  if (!parts) return {};
  return IndexParts{times(parts->of_thread, build_.code.prologue),
                    times(parts->of_block, build_.code.block_prologue)};
}

std::optional<IndexParts> IndexSplitter::parts_of_result(const Op& op) {
  const auto named = [](const char* name) { return find_operation(name, type_u32); };
  if (op.operation == named("mov")) return parts_of(op.in[0]);
  if (op.operation == find_operation("narrow", type_u64)) {
    const Op* wide = constancy_[op.in[0]].writer.get();
    const bool undoes = wide != nullptr && (wide->operation == named("widen") ||
                                            wide->operation == find_operation("widen", type_s32));
    return undoes ? parts_of(wide->in[0]) : std::nullopt;
  }
  if (op.operation == named("shl")) return product(op.in[0], op.in[1], *op.operation);
  std::optional<IndexParts> one;
  std::optional<IndexParts> other = IndexParts{};
  if (op.operation == named("add") || op.operation == named("sub")) {
    one = parts_of(op.in[0]);
    other = parts_of(op.in[1]);
  } else if (op.operation == named("mul.lo") || op.operation == named("mad.lo")) {
    const bool swaps = constancy_[op.in[0]].is_shared();
    one = product(op.in[swaps ? 1 : 0], op.in[swaps ? 0 : 1], *named("mul.lo"));
    if (op.in_count == 3) other = parts_of(op.in[2]);
  }
  if (!one || !other) return {};
  return sum(*one, *other, *named(op.operation == named("sub") ? "sub" : "add"));
}

}  // namespace wg::emu
