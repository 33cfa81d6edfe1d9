#include "ptx/kernel_code.hpp"

namespace wg::ptx {

namespace {

/// `call (results), callee, (arguments)`, where either list may be missing.
struct CallOperands {
  std::span<const Operand> results;
  const Operand* callee = nullptr;
  std::span<const Operand> arguments;

  explicit CallOperands(const Instruction& call) {
    for (const Operand& operand : call.operands) {
      if (operand.kind == Operand::Kind::List) {
        (callee == nullptr ? results : arguments) = operand.parts;
      } else if (callee == nullptr) {
        callee = &operand;
      }
    }
  }
};

std::vector<int> shifted(std::vector<int> numbers, int by) {
  for (int& number : numbers) number += by;
  return numbers;
}

}  // namespace

KernelCode::KernelCode(const Module& module, const Function& kernel) {
  for (int parameter = 0; parameter < std::ssize(kernel.parameters); ++parameter) {
    objects.push_back({nullptr, Space::Global, parameter});
  }
  for (const Storage& variable : module.variables) {
    module_objects_[variable.name] = static_cast<int>(objects.size());
    objects.push_back({&variable, variable.space});
  }
  add_routine(kernel);
  for (int at = 0; at < std::ssize(operations); ++at) {  // linking adds more
    if (operations[at].is("call")) link_call(module, at);
  }
  follow_pointers(*this);
}

void KernelCode::add_routine(const Function& function) {
  const int index = static_cast<int>(routines.size());
  const int first_block = static_cast<int>(blocks.size());
  Routine& routine = routines.emplace_back();
  routine.function = &function;
  routine.first_operation = static_cast<int>(operations.size());
  routine.first_register = register_count;
  register_count += static_cast<int>(function.registers.size());

  for (const auto* list : {&function.parameters, &function.results, &function.variables}) {
    for (const Storage& storage : *list) {
      routine.objects[storage.name] = static_cast<int>(objects.size());
      objects.push_back({&storage, list == &function.variables ? storage.space : Space::Param});
    }
  }
  for (BasicBlock& block : basic_blocks(function)) {
    for (int at = block.first; at < block.end; ++at) {
      const Instruction& instruction = function.instructions[at];
      Operation& operation = operations.emplace_back();
      operation.instruction = &instruction;
      operation.routine = index;
      operation.block = static_cast<int>(blocks.size());
      operation.reads = shifted(registers_read(instruction), routine.first_register);
      operation.writes = shifted(registers_written(instruction), routine.first_register);
    }
    blocks.push_back({block.first + routine.first_operation, block.end + routine.first_operation,
                      shifted(std::move(block.successors), first_block),
                      shifted(std::move(block.predecessors), first_block),
                      block.post_dominator < 0 ? -1 : block.post_dominator + first_block});
  }
  routine.exit_block = static_cast<int>(blocks.size()) - 1;
}

void KernelCode::link_call(const Module& module, int operation) {
  const CallOperands call(*operations[operation].instruction);
  if (call.callee == nullptr) return;
  if (call.callee->kind != Operand::Kind::Symbol) {
    has_indirect_calls = true;
    for (const Function& function : module.functions) {
      if (function.has_body && !function.is_kernel &&
          function.parameters.size() == call.arguments.size()) {
        link(operation, function);
      }
    }
    return;
  }
  const Function* callee = module.find(call.callee->name);
  if (callee != nullptr && callee->has_body) {
    link(operation, *callee);
    return;
  }
  for (const Operand& result : call.results) {
    const int object = object_named(operations[operation].routine, result.name);
    if (object >= 0) operations[operation].stores.push_back(object);
  }
}

void KernelCode::link(int operation, const Function& callee) {
  const auto known = std::ranges::find(routines, &callee, &Routine::function);
  const int routine = static_cast<int>(known - routines.begin());
  if (known == routines.end()) add_routine(callee);
  routines[routine].callers.push_back(operation);

  const CallOperands call(*operations[operation].instruction);
  const int caller = operations[operation].routine;
  const auto copy = [&](int from, int to) {
    if (from >= 0 && to >= 0) copies.emplace_back(from, to);
  };
  for (std::size_t i = 0; i < std::min(call.arguments.size(), callee.parameters.size()); ++i) {
    copy(object_named(caller, call.arguments[i].name),
         object_named(routine, callee.parameters[i].name));
  }
  for (std::size_t i = 0; i < std::min(call.results.size(), callee.results.size()); ++i) {
    copy(object_named(routine, callee.results[i].name), object_named(caller, call.results[i].name));
  }
}

int KernelCode::object_named(int routine, std::string_view name) const {
  for (const auto* names : {&routines[routine].objects, &module_objects_}) {
    if (const auto found = names->find(name); found != names->end()) return found->second;
  }
  return -1;
}

std::vector<int> KernelCode::blocks_under(int block) const {
  std::vector<bool> seen(blocks.size());
  seen[blocks[block].post_dominator] = true;
  std::vector<int> found;
  const auto add_successors = [&](int from) {
    for (const int next : blocks[from].successors) {
      if (!seen[next]) found.push_back(next);
      seen[next] = true;
    }
  };
  add_successors(block);
  for (std::size_t done = 0; done < found.size();) add_successors(found[done++]);
  std::ranges::sort(found);
  return found;
}

std::optional<Space> space_of(const Instruction& instruction, int address) {
  constexpr std::pair<std::string_view, Space> names[] = {{"global", Space::Global},
                                                          {"shared", Space::Shared},
                                                          {"const", Space::Constant},
                                                          {"local", Space::Local},
                                                          {"param", Space::Param}};
  if (uses_texture_unit(instruction)) return Space::Global;
  for (const std::string& suffix : instruction.suffixes) {
    for (const auto& [name, space] : names) {
      if (suffix.starts_with(name) && address-- == 0) return space;
    }
  }
  return {};
}

}  // namespace wg::ptx
