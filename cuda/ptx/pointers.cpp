// Which objects each register, and each object's contents, may point to.
#include "ptx/kernel_code.hpp"

namespace wg::ptx {

namespace {

using ObjectSet = std::vector<int>;  // sorted

/// The operands that a pointer can pass through to the result: from `first` up to `end`.
std::pair<std::size_t, std::size_t> carrying_operands(const Operation& operation) {
  if (operation.is("mad")) return {3, 4};
  if (operation.is("alloca")) return {2, 4};
  for (const char* opcode : {"mov", "cvta", "cvt", "shfl"}) {
    if (operation.is(opcode)) return {1, 2};
  }
  for (const char* opcode : {"add", "sub", "and", "or", "xor", "selp", "slct", "min", "max"}) {
    if (operation.is(opcode)) return {1, 3};
  }
  return {0, 0};
}

class PointerFollower {
 public:
  explicit PointerFollower(KernelCode& code)
      : code_(code), in_register_(code.register_count), in_object_(code.objects.size()) {
    const std::vector<Storage>& parameters = code.routines.front().function->parameters;
    for (int parameter = 0; parameter < std::ssize(parameters); ++parameter) {
      if (parameters[parameter].bytes < 8) continue;
      in_object_[code.object_named(0, parameters[parameter].name)] = {parameter};
    }
    for (std::size_t object = 0; object < code.objects.size(); ++object) {
      if (code.objects[object].storage == nullptr) continue;
      for (const auto& [unused, symbol] : code.objects[object].storage->addresses) {
        add(in_object_[object], targets(0, symbol));
      }
    }
  }

  void run() {
    settle();
    guessing_ = true;
    settle();
  }

 private:
  void settle() {
    do {
      changed_ = false;
      for (Operation& operation : code_.operations) step(operation);
      for (const auto& [from, to] : code_.copies) add(in_object_[to], in_object_[from]);
    } while (changed_);
  }

  void add(ObjectSet& set, const ObjectSet& more) {
    if (std::ranges::includes(set, more)) return;
    ObjectSet both;
    std::ranges::set_union(set, more, std::back_inserter(both));
    set = std::move(both);
    changed_ = true;
  }

  ObjectSet targets(int routine, const Operand& operand) {
    if (operand.kind == Operand::Kind::Register) {
      return in_register_[code_.routines[routine].first_register + operand.index];
    }
    if (operand.kind == Operand::Kind::Symbol) {
      const int object = code_.object_named(routine, operand.name);
      if (object < 0) return {};
      code_.objects[object].is_named = true;
      return {object};
    }
    ObjectSet all;
    for (const Operand& part : operand.parts)
      std::ranges::copy(targets(routine, part), std::back_inserter(all));
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }

  ObjectSet reached(const Operation& operation, const Operand& address, int nth) {
    const std::optional<Space> space = space_of(*operation.instruction, nth);
    // A texture's address also has its coordinates, which point to nothing.
    ObjectSet objects =
        targets(operation.routine, address.parts.size() > 1 ? address.parts[0] : address);
    if (space) {
      // A function whose parameter's address is taken finds it in local memory.
      std::erase_if(objects, [&](int object) {
        const Space own = code_.objects[object].space;
        return own != *space && (own != Space::Param || *space != Space::Local);
      });
    }
    if (!objects.empty() || !guessing_) return objects;
    for (int object = 0; object < std::ssize(code_.objects); ++object) {
      const MemoryObject& candidate = code_.objects[object];
      const bool fits = space ? candidate.space == *space : candidate.space < Space::Param;
      if (fits && (candidate.is_named || candidate.parameter >= 0)) objects.push_back(object);
    }
    return objects;
  }

  void step(Operation& operation) {
    const std::vector<Operand>& operands = operation.instruction->operands;
    if (operation.is("call") || operation.is("prefetch")) return;
    int addresses = 0;
    for (std::size_t at = 0; at < operands.size(); ++at) {
      if (operands[at].kind != Operand::Kind::Address) continue;
      const ObjectSet objects = reached(operation, operands[at], addresses++);
      if (at == 0 || operation.is_atomic()) add(operation.stores, objects);
      if (at > 0 || operation.is_atomic()) add(operation.loads, objects);
    }
    if (addresses > 0) {
      move_through_memory(operation);
      return;
    }
    const auto [first, end] = carrying_operands(operation);
    for (std::size_t at = first; at < std::min(end, operands.size()); ++at) {
      const ObjectSet objects = targets(operation.routine, operands[at]);
      for (const int written : operation.writes) add(in_register_[written], objects);
    }
  }

  void move_through_memory(const Operation& operation) {
    const Routine& routine = code_.routines[operation.routine];
    for (const int written : operation.writes) {
      if (routine.function->registers[written - routine.first_register].bits < 64) continue;
      for (const int object : operation.loads) add(in_register_[written], in_object_[object]);
    }
    if (operation.stores.empty()) return;
    const ObjectSet stored = targets(operation.routine, operation.instruction->operands.back());
    for (const int object : operation.stores) add(in_object_[object], stored);
  }

  KernelCode& code_;
  std::vector<ObjectSet> in_register_;
  std::vector<ObjectSet> in_object_;
  bool changed_ = false;
  bool guessing_ = false;  ///< at the accesses for which nothing was found
};

}  // namespace

void follow_pointers(KernelCode& code) {
  PointerFollower(code).run();
}

}  // namespace wg::ptx
