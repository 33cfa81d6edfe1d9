// Lets an observer see a kernel's variables. A probe is an added instruction that stores a
// variable's register to local memory, so the observer hears of it as of any other access.
#pragma once

#include <unordered_map>

#include "ptx/source_variables.hpp"

namespace wg::ptx {

struct Probe {
  enum class Kind : std::uint8_t {
    Assigns,  ///< the stored value is the variable's new one
    /// The compiler has only moved the variable to another register. So a lane that has not given
    /// it a value still has none.
    Moves,
    Locates,  ///< a load of the first byte of a variable that is in local memory
  };

  Kind kind = Kind::Assigns;
  int variable = 0;
};

struct ProbedModule {
  Module module;
  std::vector<SourceVariable> variables;  ///< whose scopes count in the ids of `module`
  std::unordered_map<int, Probe> probes;  ///< by `Instruction::id`
};

/// `program` is an unoptimized build. Throws `ParseError`.
ProbedModule with_probes(const ProgramPtr& program);

/// The local array that probes store to.
constexpr std::string_view probe_array = "%probe";

/// Such a store is no use of the value.
inline bool stores_for_probe(const Instruction& instruction) {
  return instruction.opcode == "st" && !instruction.operands.empty() &&
         !instruction.operands[0].parts.empty() &&
         instruction.operands[0].parts[0].name == probe_array;
}

}  // namespace wg::ptx
