#pragma once

#include "emulator/decode/rewriting.hpp"

namespace wg::emu {

/// An index such as `blockIdx.x * blockDim.x + threadIdx.x`, as a sum. None stands for zero.
struct IndexParts {
  std::optional<Slot> of_thread;  ///< a lasting register
  std::optional<Slot> of_block;   ///< the block's prologue writes it, in the first warp's frame
};

/// Takes narrow registers apart, and adds to the prologues the ops that work out the parts.
class IndexSplitter {
 public:
  IndexSplitter(Builder& build, std::span<const Constancy> constancy)
      : build_(build), constancy_(constancy) {}

  /// None where it is no such sum.
  std::optional<IndexParts> parts_of(Slot id);

 private:
  using Part = std::optional<Slot>;

  std::optional<IndexParts> parts_of_result(const Op& op);
  /// For a register that is the same in all threads of a block.
  Slot for_block(Slot id);
  IndexParts sum(const IndexParts& one, const IndexParts& other, const Operation& add_or_subtract);
  std::optional<IndexParts> product(Slot one, Slot other, const Operation& operation);

  Builder& build_;
  std::span<const Constancy> constancy_;
  std::map<Slot, std::optional<IndexParts>> known_;
  std::map<Slot, Slot> for_block_;
};

}  // namespace wg::emu
