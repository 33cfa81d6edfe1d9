#include "ptx/written_memory.hpp"

#include <set>

#include "ptx/kernel_code.hpp"

namespace wg::ptx {
namespace {

/// Finds the registers that may hold a pointer which comes from no parameter and no variable's
/// name: one that is loaded from memory that others can write, or is put together from parts.
class ForeignPointers {
 public:
  explicit ForeignPointers(const KernelCode& code)
      : code_(code), in_register_(code.register_count), in_object_(code.objects.size()) {
    for (std::size_t object = 0; object < code.objects.size(); ++object) {
      in_object_[object] = code.objects[object].space < Space::Local;
    }
    do {
      changed_ = false;
      for (const Operation& operation : code.operations) step(operation);
      for (const auto& [from, to] : code.copies) add(in_object_, to, in_object_[from]);
    } while (changed_);
  }

  bool is_in(const Operation& operation, const Operand& operand) const {
    if (operand.kind == Operand::Kind::Register) {
      return in_register_[code_.routines[operation.routine].first_register + operand.index];
    }
    return std::ranges::any_of(operand.parts,
                               [&](const Operand& part) { return is_in(operation, part); });
  }

 private:
  void add(std::vector<bool>& set, int index, bool holds) {
    if (!holds || set[index]) return;
    set[index] = true;
    changed_ = true;
  }

  static bool joins_halves(const Operation& operation) {
    const std::vector<Operand>& operands = operation.instruction->operands;
    if (operation.is("mov")) return operands.back().kind == Operand::Kind::List;
    return operation.is("bfi") || (operation.is("shl") && operands.back().value >= 32);
  }

  void step(const Operation& operation) {
    const std::vector<Operand>& operands = operation.instruction->operands;
    if (operands.empty()) return;
    // A call stores only where its function has no body, as `malloc` has none.
    const bool stores_foreign = operation.is("call") || is_in(operation, operands.back());
    for (const int object : operation.stores) add(in_object_, object, stores_foreign);

    bool is_foreign = false;
    if (!operation.loads.empty()) {
      is_foreign = std::ranges::any_of(operation.loads, [&](int at) { return in_object_[at]; }) ||
                   (operands.size() > 1 && is_in(operation, operands[1]));
    } else if (operation.is("mad")) {
      is_foreign = is_in(operation, operands.back());
    } else if (!operation.is("mul") && !operation.is("shl")) {
      is_foreign = std::ranges::any_of(operation.reads, [&](int at) { return in_register_[at]; });
    }
    is_foreign |= joins_halves(operation);
    const Routine& routine = code_.routines[operation.routine];
    for (const int written : operation.writes) {
      const bool is_wide = routine.function->registers[written - routine.first_register].bits >= 64;
      add(in_register_, written, is_foreign && is_wide);
    }
  }

  const KernelCode& code_;
  std::vector<bool> in_register_;
  std::vector<bool> in_object_;
  bool changed_ = false;
};

}  // namespace

WrittenMemory written_memory(const Module& module, const Function& kernel) {
  const KernelCode code(module, kernel);
  const ForeignPointers foreign(code);
  WrittenMemory written;
  std::set<int> objects;
  for (const Operation& operation : code.operations) {
    // A surface's data is behind its descriptor.
    written.may_be_anything |= operation.is("sust") || operation.is("sured");
    const std::vector<Operand>& operands = operation.instruction->operands;
    const std::size_t at = operation.is("atom") ? 1 : 0;
    if (operands.size() <= at || operands[at].kind != Operand::Kind::Address ||
        operation.is("prefetch") ||
        space_of(*operation.instruction).value_or(Space::Global) != Space::Global) {
      continue;
    }
    written.may_be_anything |= operation.stores.empty() || foreign.is_in(operation, operands[at]);
    objects.insert(operation.stores.begin(), operation.stores.end());
  }
  for (const int index : objects) {
    const MemoryObject& object = code.objects[index];
    if (object.parameter >= 0) {
      written.parameters.push_back(object.parameter);
    } else if (object.space == Space::Global) {
      const int variable = index - static_cast<int>(kernel.parameters.size());
      if (variable < std::ssize(module.variables)) written.variables.push_back(variable);
    }
  }
  return written;
}

}  // namespace wg::ptx
