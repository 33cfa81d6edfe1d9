#include "observers/check/semantics.hpp"

#include "observers/check/calls.hpp"
#include "observers/check/loops.hpp"

namespace wg::check {
namespace {

using ptx::Function;
using ptx::Instruction;

Semantics semantics_of_barrier(const Instruction& instruction) {
  const bool arrives = instruction.has("arrive") || instruction.has("arrive_drop");
  const bool waits = instruction.has("test_wait") || instruction.has("try_wait");
  return {
      .is_atomic = arrives || waits, .is_fence = arrives, .is_for_block = true, .acquires = waits};
}

Semantics semantics_of_copy(const Instruction& instruction) {
  const bool arrives = instruction.has("mbarrier");
  Semantics semantics = arrives ? semantics_of_barrier(instruction) : Semantics{};
  const bool awaits_all = arrives || instruction.has("wait_all");
  semantics.commits = awaits_all || instruction.has("commit_group");
  semantics.awaits = awaits_all || instruction.has("wait_group");
  semantics.is_copy = !semantics.commits && !semantics.awaits;
  return semantics;
}

Semantics own_semantics(const Instruction& instruction, bool is_result_used) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "mbarrier") return semantics_of_barrier(instruction);
  if (opcode == "cp") return semantics_of_copy(instruction);
  Semantics semantics{.is_fence = opcode == "membar" || opcode == "fence",
                      .is_for_block = instruction.has("cta") || instruction.has("cluster")};
  if (opcode != "ld" && opcode != "st" && opcode != "atom" && opcode != "red") return semantics;
  semantics.is_fence = instruction.has("release") || instruction.has("acq_rel");
  semantics.is_volatile = instruction.has("volatile");
  semantics.is_atomic = opcode == "atom" || opcode == "red" || semantics.is_fence ||
                        instruction.has("relaxed") || instruction.has("acquire");
  semantics.is_compare_and_swap = instruction.has("cas");
  semantics.acquires = semantics.is_strong() && is_result_used;
  semantics.is_read_only = instruction.has("nc");
  return semantics;
}

/// Follows values backwards, to the loads that they are made from.
class LoadFinder {
 public:
  LoadFinder(const PreparedLaunch& launch, const ValueFlows& flows)
      : flows_(flows), writers_(flows.slots) {
    for (const Function* function : launch.functions()) {
      for (const Instruction& instruction : function->instructions) {
        const ValueFlow& flow = flows.of(instruction);
        for (const int slot : flow.writes) {
          if (slot >= 0) writers_[slot].push_back(&instruction);
        }
        if (flow.kind == ValueFlow::Kind::Stores && stores_variable(*function, instruction)) {
          in_variables_.insert(in_variables_.end(), flow.reads.begin(), flow.reads.end());
        }
      }
    }
  }

  std::vector<const Instruction*> loads_behind(std::vector<int> slots) const {
    std::vector<const Instruction*> loads;
    std::vector<bool> is_seen(writers_.size());
    bool has_variables = false;
    while (!slots.empty()) {
      const int slot = slots.back();
      slots.pop_back();
      if (slot < 0 || is_seen[slot]) continue;
      is_seen[slot] = true;
      for (const Instruction* writer : writers_[slot]) {
        const ValueFlow& flow = flows_.of(*writer);
        if (flow.kind == ValueFlow::Kind::Stores) continue;
        if (flow.kind != ValueFlow::Kind::Loads) {
          slots.insert(slots.end(), flow.reads.begin(), flow.reads.end());
          slots.insert(slots.end(), flow.steers.begin(), flow.steers.end());
        } else if (writer->opcode == "ld") {
          loads.push_back(writer);
          // It may load one of the thread's own variables, which an earlier load has filled.
          if (writer->has("global") || writer->has("shared") ||
              std::exchange(has_variables, true)) {
            continue;
          }
          slots.insert(slots.end(), in_variables_.begin(), in_variables_.end());
        }
      }
    }
    return loads;
  }

 private:
  static bool stores_variable(const Function& function, const Instruction& store) {
    if (store.opcode != "st") return false;
    const auto variable = std::ranges::find(function.variables, store.operands[0].parts.at(0).name,
                                            &ptx::Storage::name);
    return store.has("local") ||
           (variable != function.variables.end() && variable->space == ptx::Space::Local);
  }

  const ValueFlows& flows_;
  std::vector<std::vector<const Instruction*>> writers_;  ///< by slot
  std::vector<int> in_variables_;  ///< the slots that are stored to local memory
};

bool is_conditional_jump(const Instruction& instruction) {
  return instruction.opcode == "bra" && instruction.guard;
}

/// Whether the jump at `at`, or a plain one right after it, passes over a place in `marked`.
bool jumps_over(const Function& function, int at, std::span<const int> marked) {
  const auto passes = [&](int from) {
    const int to = function.instructions[from].operands.at(0).index;
    return std::ranges::any_of(marked, [&](int place) {
      return std::min(from, to) <= place && place < std::max(from, to);
    });
  };
  return passes(at) || (at + 1 < std::ssize(function.instructions) &&
                        function.instructions[at + 1].opcode == "bra" && passes(at + 1));
}

/// The slots that each compare-and-swap expects, and the conditions of the branches round it.
std::vector<int> inputs_of_swaps(const PreparedLaunch& launch, const ValueFlows& flows) {
  const auto is_swap = [](const Instruction& instruction) { return instruction.has("cas"); };
  const LeadsTo leads_to_swap(launch, is_swap);
  std::vector<int> slots;
  for (const Function* function : launch.functions()) {
    std::vector<int> swaps;
    for (int at = 0; at < std::ssize(function->instructions); ++at) {
      const Instruction& instruction = function->instructions[at];
      if (leads_to_swap(instruction)) swaps.push_back(at);
      if (is_swap(instruction)) slots.push_back(flows.of(instruction).expected);
    }
    for (int at = 0; !swaps.empty() && at < std::ssize(function->instructions); ++at) {
      const Instruction& jump = function->instructions[at];
      if (is_conditional_jump(jump) && jumps_over(*function, at, swaps)) {
        std::ranges::copy(flows.of(jump).steers, std::back_inserter(slots));
      }
    }
  }
  return slots;
}

std::vector<int> conditions_of_loops(const PreparedLaunch& launch, const ValueFlows& flows) {
  std::vector<int> slots;
  for (const Function* function : launch.functions()) {
    for (const Loop& loop : loops_of(*function)) {
      for (const Instruction* exit : loop.exits) {
        std::ranges::copy(flows.of(*exit).steers, std::back_inserter(slots));
      }
    }
  }
  return slots;
}

}  // namespace

std::vector<Semantics> semantics_of(const PreparedLaunch& launch, const ValueFlows& flows) {
  std::vector<Semantics> all(launch.module().instruction_count);
  bool has_swaps = false;
  bool has_volatiles = false;
  for (const Function* function : launch.functions()) {
    std::vector<bool> is_read(function->registers.size());
    for (const Instruction& instruction : function->instructions) {
      for (const int index : ptx::registers_read(instruction)) is_read[index] = true;
    }
    for (const Instruction& instruction : function->instructions) {
      const bool is_used = std::ranges::any_of(ptx::registers_written(instruction),
                                               [&](int index) { return is_read[index]; });
      const Semantics semantics = all[instruction.id] = own_semantics(instruction, is_used);
      has_swaps |= semantics.is_compare_and_swap;
      has_volatiles |= semantics.is_volatile;
    }
  }
  if (!has_swaps && !has_volatiles) return all;
  const LoadFinder finder(launch, flows);
  for (const Instruction* load : finder.loads_behind(inputs_of_swaps(launch, flows))) {
    all[load->id].seeds_swap = true;
  }
  for (const Instruction* load : finder.loads_behind(conditions_of_loops(launch, flows))) {
    all[load->id].polls = all[load->id].is_volatile;
  }
  return all;
}

}  // namespace wg::check
