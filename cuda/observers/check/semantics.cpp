#include "observers/check/semantics.hpp"

#include "ptx/flow.hpp"

namespace wg::check {
namespace {

void note_semantics(const ptx::Function& function, std::vector<Semantics>& all) {
  std::vector<bool> is_read(function.registers.size());
  for (const ptx::Instruction& instruction : function.instructions) {
    for (const int index : ptx::registers_read(instruction)) is_read[index] = true;
  }
  for (const ptx::Instruction& instruction : function.instructions) {
    const std::string& opcode = instruction.opcode;
    Semantics& semantics = all[instruction.id];
    semantics.is_fence = opcode == "membar" || opcode == "fence";
    if (opcode != "ld" && opcode != "st" && opcode != "atom" && opcode != "red") continue;
    semantics.is_fence = instruction.has("release") || instruction.has("acq_rel");
    semantics.is_volatile = instruction.has("volatile");
    semantics.is_atomic = opcode == "atom" || opcode == "red" || semantics.is_fence ||
                          instruction.has("relaxed") || instruction.has("acquire");
    semantics.is_compare_and_swap = instruction.has("cas");
    semantics.acquires = (semantics.is_atomic || semantics.is_volatile) &&
                         std::ranges::any_of(ptx::registers_written(instruction),
                                             [&](int index) { return is_read[index]; });
  }
}

}  // namespace

std::vector<Semantics> semantics_of(const PreparedLaunch& launch) {
  std::vector<Semantics> all(launch.module().instruction_count);
  for (const ptx::Function* function : launch.functions()) note_semantics(*function, all);
  return all;
}

}  // namespace wg::check
