#include "ptx/analysis.hpp"

#include <set>

#include "ptx/data_flow.hpp"
#include "ptx/kernel_cache.hpp"
#include "ptx/object_use.hpp"
#include "ptx/statements.hpp"

namespace wg::ptx {

namespace {

std::vector<Use> uses_of_objects(const KernelCode& code) {
  std::vector<Use> uses(code.objects.size());
  for (const Operation& operation : code.operations) {
    const bool is_atomic = operation.is_atomic();
    for (const int object : operation.loads)
      (is_atomic ? uses[object].atomics : uses[object].loads) = true;
    for (const int object : operation.stores)
      (is_atomic ? uses[object].atomics : uses[object].stores) = true;
  }
  return uses;
}

void note_indices_read(const Instruction& instruction, KernelTraits& traits) {
  for (const Operand& operand : instruction.operands) {
    if (operand.kind != Operand::Kind::Special) continue;
    for (int axis = 0; axis < 3; ++axis) {
      const char letter = "xyz"[axis];
      if (operand.name == std::string("%ctaid.") + letter) traits.reads_block_index[axis] = true;
      if (operand.name == std::string("%tid.") + letter) traits.reads_thread_index[axis] = true;
    }
  }
}

/// Where `grid.sync()` is called. It finds the driver's workspace in a special register, and
/// arrives there with an atomic.
std::set<Place> grid_syncs_in(const KernelCode& code) {
  bool finds_workspace = false;
  std::set<Place> arrivals;
  for (const Operation& operation : code.operations) {
    const Instruction& instruction = *operation.instruction;
    if (operation.is("atom") && instruction.has("release") && instruction.has("gpu"))
      arrivals.insert(instruction.place);
    for (const Operand& operand : instruction.operands)
      finds_workspace |= operand.name.starts_with("%envreg");
  }
  return finds_workspace ? arrivals : std::set<Place>();
}

bool depends_on_global_data(const KernelCode& code) {
  const DataFlow flow(code);
  std::vector<int> sources;
  for (int object = 0; object < std::ssize(code.objects); ++object) {
    if (code.objects[object].space == Space::Global) sources.push_back(flow.node_of_object(object));
  }
  const std::vector<bool> loaded = flow.computed_from(std::move(sources));
  for (int at = 0; at < std::ssize(code.operations); ++at) {
    if (std::ranges::any_of(flow.deciding_inputs(at), [&](int node) { return loaded[node]; }))
      return true;
  }
  return false;
}

std::vector<Place> selects_in(const KernelCode& code, const std::vector<SourceFile>& files) {
  StatementReader statements(files);
  std::set<Place> selects;
  std::set<Place> jumps;
  for (const Operation& operation : code.operations) {
    const bool is_jump = operation.is("bra") && operation.instruction->guard;
    if (!is_jump && !operation.is("selp") && !operation.is("min") && !operation.is("max")) continue;
    const ControlStatement& statement = statements.at(operation.instruction->place);
    if (statement.kind == ControlStatement::Kind::If)
      (is_jump ? jumps : selects).insert(statement.place);
  }
  std::vector<Place> without_jumps;
  std::ranges::set_difference(selects, jumps, std::back_inserter(without_jumps));
  return without_jumps;
}

KernelTraits work_out_traits(const ProgramPtr& program, const Signature& kernel) {
  const std::shared_ptr<const Module> module = module_of(program);
  const Function* function = module->find(kernel.symbol);
  if (function == nullptr) throw ParseError("the PTX has no kernel " + kernel.name);
  const KernelCode code(*module, *function);
  const std::vector<Use> uses = uses_of_objects(code);

  KernelTraits traits;
  traits.parameters.resize(kernel.parameters.size());
  for (std::size_t index = 0; index < code.objects.size(); ++index) {
    const MemoryObject& object = code.objects[index];
    if (object.parameter >= 0) {
      if (object.parameter >= std::ssize(kernel.parameters)) continue;
      const Parameter& parameter = kernel.parameters[object.parameter];
      Use use = uses[index];
      use.object = object_use(code, static_cast<int>(index), parameter);
      if (parameter.is_pointer || use.object) traits.parameters[object.parameter] = use;
    } else if (object.is_named && object.space == Space::Shared) {
      traits.uses_dynamic_shared = traits.uses_dynamic_shared || object.storage->is_extern;
    } else if (object.is_named && object.space < Space::Local) {
      traits.variables[object.storage->name] = uses[index];
    }
  }
  const std::set<Place> grid_syncs = grid_syncs_in(code);
  traits.syncs_grid = !grid_syncs.empty();
  for (const Operation& operation : code.operations) {
    // grid.sync() reads every index, which says nothing of the kernel's shape.
    if (!grid_syncs.contains(operation.instruction->place))
      note_indices_read(*operation.instruction, traits);
  }
  traits.is_data_dependent = depends_on_global_data(code);
  traits.selects = selects_in(code, program->files);
  return traits;
}

}  // namespace

std::shared_ptr<const KernelTraits> traits_of(const ProgramPtr& program, const Signature& kernel) {
  static KernelCache<KernelTraits> cache;
  return cache.get(program, kernel.symbol, [&] { return work_out_traits(program, kernel); });
}

}  // namespace wg::ptx
