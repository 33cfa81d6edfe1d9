#include "observers/estimate/costed_kernel.hpp"

#include "ptx/data_flow.hpp"

namespace wg {
namespace {

CostedInstruction::Kind costed_kind(const ptx::Operation& operation, const ptx::MachineCost& cost) {
  using Kind = CostedInstruction::Kind;
  if (operation.is_atomic()) return Kind::Atomic;
  if (operation.instruction->has("param")) return Kind::Plain;
  if (operation.is("ld") && cost.issued >= 1) return Kind::Load;
  if (operation.is("st") && cost.issued >= 1) return Kind::Store;
  if (ptx::gathers(*operation.instruction)) return Kind::Load;
  if (ptx::scatters(*operation.instruction)) return Kind::Store;
  if (operation.is("shfl")) return Kind::Shuffle;
  if ((operation.is("bar") || operation.is("barrier")) && !operation.instruction->has("warp"))
    return Kind::Barrier;
  return operation.is("bra") && cost.issued >= 1 ? Kind::Jump : Kind::Plain;
}

}  // namespace

CostedKernel::CostedKernel(const ptx::Module& module, const ptx::Function& kernel,
                           const CardRates& rates)
    : instructions(module.instruction_count) {
  using Kind = CostedInstruction::Kind;
  const ptx::KernelCode code(module, kernel);
  const std::vector<ptx::MachineCost> costs = ptx::machine_costs(code);
  const std::vector<ptx::AccessForm> forms = ptx::access_forms(code);
  std::optional<ptx::DataFlow> flow;
  std::vector<bool> varying;
  registers = code.register_count;
  for (std::size_t at = 0; at < costs.size(); ++at) {
    const ptx::Operation& operation = code.operations[at];
    const ptx::Instruction& instruction = *operation.instruction;
    ptx::MachineCost cost = costs[at];
    const Kind kind = costed_kind(operation, cost);
    cost.issued *= static_cast<float>(forms[at].requests);
    const double latency =
        cost.chained * rates.float_latency + cost.doubles * rates.double_latency +
        cost.special * rates.special_latency + (kind == Kind::Shuffle ? rates.shared_latency : 0);
    instructions[instruction.id] = {
        &instruction,
        kind,
        instruction.has("shared"),
        instruction.has("nc") || instruction.has("const") || operation.is("tex"),
        cost,
        forms[at],
        static_cast<float>(latency),
        operation.reads,
        operation.writes};
    if (kind != Kind::Atomic) continue;
    if (!flow) varying = flow.emplace(code).varying();
    const auto address =
        std::ranges::find(instruction.operands, ptx::Operand::Kind::Address, &ptx::Operand::kind);
    CostedInstruction& atomic = instructions[instruction.id];
    atomic.is_real_atomic = instruction.suffixes.back().find('f') != std::string::npos;
    atomic.is_combined = !atomic.is_real_atomic &&
                         std::ranges::none_of(flow->inputs_of(static_cast<int>(at), *address),
                                              [&](int node) { return varying[node]; });
  }
}

}  // namespace wg
