#include "emulator/decode/symbols.hpp"

#include <bit>

#include "emulator/emulator.hpp"
#include "platform/system.hpp"

namespace wg::emu {
namespace {

constexpr std::int64_t reserved_shared_bytes = 1024;
constexpr std::int64_t max_static_shared_bytes = std::int64_t{256} << 10;
constexpr std::size_t max_shared_arrays = 4000;
/// Of local memory, for all levels of one recursive function.
constexpr std::int64_t recursion_stack_bytes = std::int64_t{32} << 10;
constexpr std::int64_t widest_access_bytes = 16;

std::int64_t aligned_up(std::int64_t position, std::int64_t alignment) {
  return divide_up(position, alignment) * alignment;
}

Place start_of(const ptx::Function& function) {
  return function.instructions.empty() ? Place{} : function.instructions[0].place;
}

}  // namespace

std::string source_name(const std::string& symbol) {
  std::string name = symbol.substr(0, symbol.find(ptx::unique_mark));
  if (!name.starts_with("_Z")) return name;
  name = demangled_symbol(name);
  const std::size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

Symbols::Symbols(const ptx::Module& module, const ptx::Function& kernel, Code& code)
    : module_(module), code_(code) {
  for (std::uint32_t i = 0; i < module.variables.size(); ++i) {
    const ptx::Storage& variable = module.variables[i];
    Symbol& symbol = globals_[variable.name] = {&variable};
    if (variable.space == ptx::Space::Global || variable.space == ptx::Space::Constant) {
      symbol.address = {Area::Variable, i};
    }
  }
  for (std::uint32_t i = 0; i < module.functions.size(); ++i) {
    const ptx::Function& function = module.functions[i];
    if (function.has_body)
      globals_.emplace(function.name, Symbol{.address = {{Area::Function, i}}});
  }

  code.routines.push_back({.function = &kernel});
  for (int routine = 0; routine < std::ssize(code.routines); ++routine) {
    visit(routine);
    if (calling_pointers_.empty() || code.calls_pointers) continue;
    code.calls_pointers = true;
    reach_addressed_functions();
  }
  code.syncs_grid = uses_grid_workspace_ && waits_across_blocks_;
  find_recursion();
  place_shared();
  for (int routine = 0; routine < std::ssize(code.routines); ++routine) place_local(routine);
}

const Symbols::Symbol* Symbols::find(int routine, const std::string& name) const {
  if (const auto own = locals_[routine].find(name); own != locals_[routine].end())
    return &own->second;
  const auto global = globals_.find(name);
  return global == globals_.end() ? nullptr : &global->second;
}

void Symbols::visit(int routine) {
  const ptx::Function& function = *code_.routines[routine].function;
  callees_.emplace_back();
  auto& locals = locals_.emplace_back();
  for (const auto* list : {&function.parameters, &function.results, &function.variables}) {
    for (const ptx::Storage& storage : *list) locals[storage.name] = {&storage};
  }
  for (std::uint32_t i = 0; routine == 0 && i < function.parameters.size(); ++i) {
    locals[function.parameters[i].name].address = {Area::Param, i};
  }
  for (const ptx::Instruction& instruction : function.instructions) {
    waits_across_blocks_ |= instruction.has("acquire") && instruction.has("gpu");
    for (const ptx::Operand& operand : instruction.operands) {
      visit_operand(routine, instruction, operand);
      if (instruction.opcode == "call" && operand.kind == ptx::Operand::Kind::Register) {
        calling_pointers_.insert(routine);
      }
    }
  }
}

void Symbols::visit_operand(int routine, const ptx::Instruction& instruction,
                            const ptx::Operand& operand) {
  for (const ptx::Operand& part : operand.parts) visit_operand(routine, instruction, part);
  uses_reserved_shared_ |= operand.name.starts_with(reserved_shared_prefix);
  uses_grid_workspace_ |= operand.name.starts_with("%envreg");
  const Symbol* symbol =
      operand.kind == ptx::Operand::Kind::Symbol ? find(routine, operand.name) : nullptr;
  if (symbol == nullptr) return;

  const std::string& opcode = instruction.opcode;
  const bool passes = opcode == "call" || opcode == "ld" || opcode == "st";
  if (symbol->storage != nullptr && symbol->storage->space == ptx::Space::Param && passes) return;
  if (symbol->storage != nullptr && symbol->storage->bytes > max_buffer_bytes) {
    throw Unsupported(instruction.place, "a variable of 2 GiB or more");
  }
  if (locals_[routine].contains(operand.name)) {
    addressed_.insert(symbol->storage);
    return;
  }
  reach(operand.name);
  if (symbol->storage == nullptr && opcode == "call") {
    const auto callee = code_.routine_of_function.find(symbol->address->index);
    if (callee != code_.routine_of_function.end()) callees_[routine].insert(callee->second);
  }
}

void Symbols::reach(const std::string& name) {
  for (std::vector<std::string> names{name}; !names.empty();) {
    const auto found = globals_.find(names.back());
    names.pop_back();
    if (found == globals_.end()) continue;
    const Symbol& symbol = found->second;
    if (symbol.storage != nullptr) {
      if (!addressed_.insert(symbol.storage).second) continue;
      for (const auto& [offset, target] : symbol.storage->addresses) names.push_back(target.name);
    } else if (const ptx::Function& function = module_.functions[symbol.address->index];
               !function.is_kernel &&
               code_.routine_of_function.emplace(symbol.address->index, code_.routines.size())
                   .second) {
      code_.routines.push_back({.function = &function});
    }
  }
}

void Symbols::reach_addressed_functions() {
  const auto reach_function = [&](const ptx::Operand& operand) {
    const auto found = globals_.find(operand.name);
    if (found != globals_.end() && found->second.storage == nullptr) reach(operand.name);
  };
  for (const ptx::Storage& variable : module_.variables) {
    for (const auto& [offset, target] : variable.addresses) reach_function(target);
  }
  for (const ptx::Function& function : module_.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.opcode != "call") std::ranges::for_each(instruction.operands, reach_function);
    }
  }
}

void Symbols::find_recursion() {
  // What is left, once all that only calls what is known to return is gone, may be recursive.
  std::vector<std::size_t> open_calls;
  std::vector<std::vector<int>> callers(callees_.size());
  std::vector<int> returning;
  for (int routine = 0; routine < std::ssize(callees_); ++routine) {
    open_calls.push_back(callees_[routine].size() + calling_pointers_.count(routine));
    for (const int callee : callees_[routine]) callers[callee].push_back(routine);
    if (open_calls.back() == 0) returning.push_back(routine);
  }
  for (std::size_t i = 0; i < returning.size(); ++i) {
    for (const int caller : callers[returning[i]]) {
      if (--open_calls[caller] == 0) returning.push_back(caller);
    }
  }
  for (std::size_t routine = 1; routine < open_calls.size(); ++routine) {
    code_.routines[routine].is_recursive = open_calls[routine] != 0;
  }
}

void Symbols::place_shared() {
  std::vector<Symbol*> arrays;
  const auto collect = [&](const std::vector<ptx::Storage>& all,
                           std::map<std::string, Symbol>& in) {
    for (const ptx::Storage& variable : all) {
      if (variable.space != ptx::Space::Shared || !addressed_.contains(&variable)) continue;
      arrays.push_back(&in.at(variable.name));
    }
  };
  collect(module_.variables, globals_);
  for (std::size_t i = 0; i < locals_.size(); ++i) {
    collect(code_.routines[i].function->variables, locals_[i]);
  }
  const auto is_static = [](const Symbol* array) { return !array->storage->is_extern; };
  std::ranges::stable_partition(arrays, is_static);

  // The reserved bytes come first, and are a whole number of rows of banks.
  const std::int64_t base = uses_reserved_shared_ ? reserved_shared_bytes : 0;
  std::int64_t end = 0;
  for (Symbol* array : arrays) {
    const ptx::Storage& variable = *array->storage;
    if (code_.shared.empty() || !code_.shared.back().is_dynamic) {
      const std::int64_t start = aligned_up(
          end,
          std::max<std::int64_t>(variable.align, variable.is_extern ? widest_access_bytes : 1));
      end = start + (variable.is_extern ? 0 : variable.bytes);
      if (end > max_static_shared_bytes || code_.shared.size() > max_shared_arrays) {
        throw Unsupported(start_of(*code_.routines[0].function),
                          "more __shared__ memory than a card has");
      }
      code_.shared.push_back({{.space = ptx::Space::Shared,
                               .name = source_name(variable.name),
                               .bytes = end - start,
                               .start = static_cast<std::uint32_t>(start)},
                              base + start,
                              variable.is_extern});
    }
    array->address = {Area::Shared, static_cast<std::uint32_t>(code_.shared.size() - 1),
                      code_.shared.back().region.start};
  }
  if (uses_reserved_shared_) {
    reserved_shared_ = {Area::Shared, static_cast<std::uint32_t>(code_.shared.size())};
    code_.shared.push_back({{.space = ptx::Space::Shared,
                             .name = "cooperative groups' scratch",
                             .bytes = base,
                             .is_reserved = true}});
  }
  code_.shared_bytes = base + end;
  code_.shared_shift = 31 - std::bit_width(code_.shared.size());
}

void Symbols::place_local(int routine) {
  Routine& owner = code_.routines[routine];
  std::vector<Symbol*> held;
  std::int64_t level_bytes = 0;
  for (auto& [name, symbol] : locals_[routine]) {
    const ptx::Space space = symbol.storage->space;
    const bool is_local =
        space == ptx::Space::Local || (space == ptx::Space::Param && routine != 0);
    if (!is_local || !addressed_.contains(symbol.storage)) continue;
    held.push_back(&symbol);
    level_bytes += aligned_up(symbol.storage->bytes, widest_access_bytes);
  }
  if (owner.is_recursive) {
    // A frame holds the address to return to, the local arrays, and at least one saved value.
    constexpr std::int64_t word_bytes = 8;
    std::int64_t array_bytes = 0;
    for (const Symbol* symbol : held) array_bytes += symbol->storage->bytes;
    owner.stack_bytes = word_bytes + aligned_up(std::max(array_bytes, word_bytes), word_bytes);
    owner.max_levels = static_cast<int>(std::clamp<std::int64_t>(
        recursion_stack_bytes / std::max<std::int64_t>(level_bytes, 1), 2, max_call_depth));
  }

  for (Symbol* symbol : held) {
    const ptx::Storage& storage = *symbol->storage;
    const std::int64_t stride = aligned_up(storage.bytes, widest_access_bytes);
    const std::int64_t last_bytes = storage.space == ptx::Space::Param ? stride : storage.bytes;
    symbol->address = {Area::Local, static_cast<std::uint32_t>(code_.local.size())};
    symbol->level_bytes = owner.is_recursive ? stride : 0;
    code_.local.push_back({{.space = ptx::Space::Local,
                            .name = "local memory",
                            .bytes = stride * (owner.max_levels - 1) + last_bytes},
                           code_.local_bytes});
    code_.local_bytes += std::max(stride * owner.max_levels, widest_access_bytes);
    if (code_.local_bytes > max_local_bytes) {
      throw Unsupported(start_of(*owner.function), "more than 512 KiB of local arrays in a thread");
    }
  }
}

}  // namespace wg::emu
