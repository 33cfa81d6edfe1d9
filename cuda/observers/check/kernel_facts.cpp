#include "observers/check/kernel_facts.hpp"

#include "ptx/kernel_cache.hpp"

namespace wg::check {
namespace {

bool computes_in_double(const ptx::Instruction& instruction) {
  static constexpr std::array opcodes{"add", "sub", "mul",  "fma",  "mad",
                                      "div", "rcp", "sqrt", "rsqrt"};
  return instruction.has("f64") && std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

KernelFacts work_out_facts(const PreparedLaunch& launch) {
  KernelFacts facts{.semantics = semantics_of(launch),
                    .flows = value_flows(launch),
                    .written = ptx::written_memory(launch.module(), launch.kernel())};
  facts.has_fences = std::ranges::any_of(facts.semantics, [](auto one) { return one.is_fence; });
  for (const ptx::Function* function : launch.functions()) {
    for (const ptx::Instruction& instruction : function->instructions) {
      facts.polls_global_memory |=
          facts.semantics[instruction.id].acquires && !instruction.has("shared");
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
