// Control flow within one function.
#pragma once

#include "ptx/module.hpp"

namespace wg::ptx {

/// Instructions that run in a row. Only the last may be a `bra`, `brx`, `ret`, `exit` or `trap`.
struct BasicBlock {
  int first = 0;  ///< in `Function::instructions`
  int end = 0;
  /// After a guarded jump: where it goes, then the block that follows.
  std::vector<int> successors;
  std::vector<int> predecessors;
  int post_dominator =
      -1;  ///< the nearest; the exit where no way leads out; -1 for the exit itself
};

/// In the order of the text. The last block is empty, and is the exit that every `ret` leads to.
std::vector<BasicBlock> basic_blocks(const Function& function);

/// The registers that an instruction writes, and those that it reads, its guard included.
std::vector<int> registers_written(const Instruction& instruction);
std::vector<int> registers_read(const Instruction& instruction);

/// It reads a texture, or reads or writes a surface.
bool uses_texture_unit(const Instruction& instruction);
/// A load that fills its registers from several accesses: a texture's fetch, or a matrix's load.
bool gathers(const Instruction& instruction);
/// A store of a matrix, or to a surface.
bool scatters(const Instruction& instruction);

}  // namespace wg::ptx
