// A plan's buffers and a program's variables become allocations.
#include <utility>

#include "emulator/code.hpp"
#include "emulator/memory/state.hpp"

namespace wg {
namespace {

bool is_held(const ptx::Storage& variable) {
  return (variable.space == ptx::Space::Global || variable.space == ptx::Space::Constant) &&
         variable.bytes <= max_buffer_bytes;
}

void copy_what_fits(std::span<const std::byte> from, std::span<std::byte> to) {
  std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
}

/// -1 where the module has no such variable.
int index_of_variable(const ptx::Module& module, const std::string& symbol) {
  const auto found = std::ranges::find(module.variables, symbol, &ptx::Storage::name);
  return found == module.variables.end() ? -1 : static_cast<int>(found - module.variables.begin());
}

/// A null pointer for a name that the module lacks.
std::uint64_t pointer_to(const ptx::Module& module, std::span<const std::uint64_t> variables,
                         const ptx::Operand& symbol) {
  if (const int index = index_of_variable(module, symbol.name); index >= 0) {
    return variables[index] + symbol.value;
  }
  const ptx::Function* function = module.find(symbol.name);
  if (function == nullptr) return 0;
  const auto index = static_cast<std::uint32_t>(function - module.functions.data());
  return emu::Address{emu::Area::Function, index, symbol.value}.bits();
}

/// The names of strings and tables that the compiler makes may mean another thing in another build.
bool are_defined_alike(const ptx::Storage& one, const ptx::Storage& other) {
  const auto is_zero = [](std::byte byte) { return byte == std::byte{0}; };
  const auto [mine, theirs] = std::ranges::mismatch(one.initial, other.initial);
  return one.space == other.space && one.bytes == other.bytes &&
         std::all_of(mine, one.initial.end(), is_zero) &&
         std::all_of(theirs, other.initial.end(), is_zero);
}

}  // namespace

DeviceMemory::DeviceMemory(const Plan& plan) : DeviceMemory() {
  State& state = *state_;
  state.buffers.resize(plan.buffers.size());
  // A buffer that has an address must get it before another does.
  for (int b = 0; b < std::ssize(plan.buffers); ++b) {
    if (plan.buffers[b].address != 0) state.add_buffer(plan.buffers[b], b);
  }
  for (const ProgramPtr& program : plan.programs) {
    const auto module = ptx::module_of(program);
    State::Variables placed(module->variables.size());
    std::vector<std::pair<int, int>> fillings;  // each buffer with its variable
    for (int b = 0; b < std::ssize(plan.buffers); ++b) {
      const Buffer& buffer = plan.buffers[b];
      const int index = buffer.symbol.empty() ? -1 : index_of_variable(*module, buffer.symbol);
      if (index < 0 || buffer.bytes() > module->variables[index].bytes) continue;
      if (buffer.address != 0 && buffer.bytes() == module->variables[index].bytes) {
        placed[index] = buffer.address;
      } else {
        fillings.emplace_back(b, index);
      }
    }
    const State::Variables& variables = state.load(program, std::move(placed));
    for (const auto& [b, index] : fillings) {
      Allocation* variable = state.find(variables[index]);
      if (variable == nullptr) continue;
      const Buffer& buffer = plan.buffers[b];
      if (buffer.contents) copy_what_fits(buffer.contents->bytes(), variable->bytes);
      variable->region.buffer = b;
      if (state.buffers[b].address == 0) state.buffers[b] = {buffer.bytes(), variable->address};
    }
  }
  for (int b = 0; b < std::ssize(plan.buffers); ++b) {
    if (state.buffers[b].address == 0) state.add_buffer(plan.buffers[b], b);
  }
}

void DeviceMemory::State::add_buffer(const Buffer& buffer, int index) {
  const std::int64_t bytes = buffer.bytes();
  std::uint64_t address = buffer.address;
  if (address == 0) {
    const std::optional<emu::Address> slot =
        take_slot(bytes, MemoryKind::Device, ptx::Space::Global);
    if (!slot) throw std::bad_alloc();
    address = slot->bits();
  } else if (const emu::Address parts = emu::Address::of(address); !parts.has_slot()) {
    host_ranges[address] = {bytes, address};
  } else if (parts.offset != 0 || allocations.contains(address)) {
    throw std::invalid_argument("the buffer `" + buffer.name + "` cannot have its address");
  }

  Allocation& allocation =
      place(address, bytes, buffer.symbol.empty() ? MemoryKind::Device : MemoryKind::Variable);
  allocation.region.name = buffer.name;
  allocation.region.buffer = index;
  allocation.element_bytes = buffer.type_bytes;
  allocation.symbol_ = buffer.symbol;
  allocation.is_all_written_ |= buffer.contents != nullptr;
  constexpr std::int64_t most_copied_bytes = 16 << 10;
  if (buffer.contents && std::cmp_greater_equal(buffer.contents->size(), bytes) &&
      bytes > most_copied_bytes) {
    allocation.own_copy_ = buffer.contents->copy();
    allocation.bytes = allocation.own_copy_.bytes().first(bytes);
  } else {
    give_own_bytes(allocation);
    if (buffer.contents) copy_what_fits(buffer.contents->bytes(), allocation.bytes);
  }
  buffers[index] = {bytes, address};
}

const DeviceMemory::State::Variables* DeviceMemory::State::find_variables(
    const ProgramPtr& program) {
  if (const auto found = programs.find(program); found != programs.end()) return &found->second;
  if (original == nullptr) return nullptr;
  const std::scoped_lock lock(original->mutex);
  return original->find_variables(program);
}

const DeviceMemory::State::Variables& DeviceMemory::State::load(const ProgramPtr& program,
                                                                Variables variables) {
  if (const Variables* known = find_variables(program)) return *known;
  const auto module = ptx::module_of(program);
  variables.resize(module->variables.size());
  std::vector<std::pair<const ptx::Storage*, Allocation*>> made;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const ptx::Storage& variable = module->variables[i];
    if (variables[i] != 0 || !is_held(variable)) continue;
    Allocation* allocation =
        allocate(variable.bytes, variable.is_managed ? MemoryKind::Managed : MemoryKind::Variable,
                 variable.space);
    if (allocation == nullptr) throw std::bad_alloc();
    allocation->region.name = emu::source_name(variable.name);
    allocation->symbol_ = variable.name;
    const auto named = std::ranges::find(program->variables, variable.name, &Variable::symbol);
    if (named != program->variables.end()) allocation->element_bytes = named->type.bytes();
    variables[i] = allocation->address;
    made.emplace_back(&variable, allocation);
  }
  for (const auto& [variable, allocation] : made) {
    copy_what_fits(variable->initial, allocation->bytes);
    for (const auto& [offset, symbol] : variable->addresses) {
      const std::uint64_t pointer = pointer_to(*module, variables, symbol);
      std::memcpy(&allocation->bytes[offset], &pointer, sizeof pointer);
    }
  }
  return programs[program] = std::move(variables);
}

void DeviceMemory::load(const ProgramPtr& program) {
  const std::scoped_lock lock(state_->mutex);
  state_->load(program);
}

void DeviceMemory::load_other_build(const ProgramPtr& program, const ProgramPtr& loaded) {
  const std::scoped_lock lock(state_->mutex);
  const State::Variables& theirs = state_->load(loaded);
  const auto module = ptx::module_of(program);
  const auto other = ptx::module_of(loaded);
  State::Variables shared;
  for (const ptx::Storage& variable : module->variables) {
    const int index = index_of_variable(*other, variable.name);
    const bool is_shared = index >= 0 && are_defined_alike(variable, other->variables[index]) &&
                           std::ranges::none_of(variable.addresses, [&](const auto& pointer) {
                             return module->find(pointer.second.name) != nullptr;
                           });
    shared.push_back(is_shared ? theirs[index] : 0);
  }
  state_->load(program, std::move(shared));
}

Allocation* DeviceMemory::variable(const ProgramPtr& program, const std::string& symbol) {
  return variable(program, index_of_variable(*ptx::module_of(program), symbol));
}

Allocation* DeviceMemory::variable(const ProgramPtr& program, int index) {
  const std::scoped_lock lock(state_->mutex);
  const State::Variables& variables = state_->load(program);
  return index < 0 || index >= std::ssize(variables) ? nullptr : state_->find(variables[index]);
}

std::span<std::byte> DeviceMemory::buffer(int index) const {
  return buffer_allocation(index).bytes.first(state_->buffers.at(index).bytes);
}

Allocation& DeviceMemory::buffer_allocation(int index) const {
  const std::scoped_lock lock(state_->mutex);
  return *state_->find(state_->buffers.at(index).address);
}

}  // namespace wg
