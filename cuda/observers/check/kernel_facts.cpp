#include "observers/check/kernel_facts.hpp"

#include "observers/check/calls.hpp"
#include "ptx/kernel_cache.hpp"

namespace wg::check {
namespace {

bool computes_in_double(const ptx::Instruction& instruction) {
  static constexpr std::array opcodes{"add", "sub", "mul",  "fma",  "mad",
                                      "div", "rcp", "sqrt", "rsqrt"};
  return instruction.has("f64") && std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

/// Sums of real numbers are rounded differently in another order.
bool is_ordered_update(const ptx::Instruction& instruction) {
  if ((instruction.opcode != "atom" && instruction.opcode != "red") || instruction.has("shared")) {
    return false;
  }
  return std::ranges::any_of(instruction.suffixes, [](const std::string& suffix) {
    return suffix == "exch" || suffix == "cas" || suffix.starts_with('f') ||
           suffix.starts_with("bf");
  });
}

std::vector<Loop> barrier_loops(const PreparedLaunch& launch) {
  const LeadsTo leads_to_barrier(launch, [](const ptx::Instruction& instruction) {
    return instruction.opcode.starts_with("bar") && !instruction.has("warp");
  });
  std::vector<Loop> loops;
  for (const ptx::Function* function : launch.functions()) {
    if (std::ranges::none_of(function->instructions, std::cref(leads_to_barrier))) continue;
    for (Loop& loop : loops_of(*function)) {
      bool has_barrier = false;
      for (std::size_t at = 0; at < loop.holds.size() && !has_barrier; ++at) {
        has_barrier = loop.holds[at] && leads_to_barrier(function->instructions[at]);
      }
      if (has_barrier) loops.push_back(std::move(loop));
    }
  }
  return loops;
}

KernelFacts work_out_facts(const PreparedLaunch& launch) {
  KernelFacts facts{.flows = value_flows(launch),
                    .written = ptx::written_memory(launch.module(), launch.kernel())};
  facts.semantics = semantics_of(launch, facts.flows);
  if (launch.plan().program(launch.pass()).as_written) facts.barrier_loops = barrier_loops(launch);
  facts.has_block_atomics = std::ranges::any_of(
      facts.semantics, [](auto one) { return one.is_atomic && one.is_for_block; });
  facts.has_copies = std::ranges::any_of(facts.semantics, [](auto one) { return one.is_copy; });
  facts.has_fences = std::ranges::any_of(facts.semantics, [](auto one) { return one.is_fence; });
  for (const ptx::Function* function : launch.functions()) {
    for (const ptx::Instruction& instruction : function->instructions) {
      facts.polls_global_memory |=
          facts.semantics[instruction.id].acquires && !instruction.has("shared");
      const Semantics semantics = facts.semantics[instruction.id];
      facts.has_device_fences |= semantics.is_fence && !semantics.is_for_block;
      facts.depends_on_block_order |= facts.polls_global_memory || is_ordered_update(instruction);
      if (computes_in_double(instruction)) facts.doubles.push_back(&instruction);
      facts.moves_doubles |= instruction.has("f64") && !instruction.has("local") &&
                             !instruction.has("param") && launch.plan().is_from_program &&
                             (instruction.opcode == "ld" || instruction.opcode == "st");
    }
  }
  std::ranges::sort(facts.doubles, {}, &ptx::Instruction::id);
  return facts;
}

}  // namespace

std::shared_ptr<const KernelFacts> facts_of(const PreparedLaunch& launch) {
  static ptx::KernelCache<KernelFacts> cache;
  const ProgramPtr& program = launch.plan().programs.at(launch.launch().program);
  const auto make = [&] { return work_out_facts(launch); };
  if (&launch.module() != ptx::module_of(program).get()) {
    return std::make_shared<KernelFacts>(make());
  }
  return cache.get(program, launch.kernel().name, make);
}

}  // namespace wg::check
