// What the checking observers know of a kernel before it runs.
#pragma once

#include "observers/check/loops.hpp"
#include "observers/check/semantics.hpp"
#include "observers/check/value_flow.hpp"
#include "ptx/written_memory.hpp"

namespace wg::check {

struct KernelFacts {
  ValueFlows flows;
  std::vector<Semantics> semantics;  ///< by instruction
  bool has_fences = false;
  /// It uses what a volatile load or an atomic reads from global memory, as a wait for a flag does.
  bool polls_global_memory = false;
  bool has_device_fences = false;  ///< by which blocks may pass data to each other
  /// It has a global atomic whose outcome depends on which block comes first.
  bool depends_on_block_order = false;
  bool has_block_atomics = false;  ///< that are atomic only within a block
  bool has_copies = false;         ///< asynchronous ones
  /// The loops that lead to a barrier. Only the build as written keeps them as they are.
  std::vector<Loop> barrier_loops;
  ptx::WrittenMemory written;
  /// The instructions that compute in double precision, in order.
  std::vector<const ptx::Instruction*> doubles;
  bool moves_doubles = false;  ///< to or from global memory, so it is meant to use them
};

/// Worked out once for as long as the launch's program lives. Safe on any thread.
std::shared_ptr<const KernelFacts> facts_of(const PreparedLaunch& launch);

}  // namespace wg::check
