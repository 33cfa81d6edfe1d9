#include <fmt/format.h>

#include <cstring>

#include "emulator/run/launch_state.hpp"
#include "emulator/texture.hpp"

namespace wg {
namespace {

using emu::Area;

/// Of the registers of one block.
constexpr std::int64_t max_block_frame_bytes = std::int64_t{512} << 20;

/// Returns the texture or surface object.
std::uint64_t stored_object(DeviceMemory& memory, const TextureDescriptor& descriptor) {
  Allocation* object = memory.allocate(sizeof descriptor, MemoryKind::Device);
  if (object == nullptr) throw std::bad_alloc();
  std::memcpy(object->bytes.data(), &descriptor, sizeof descriptor);
  return object->address;
}

std::vector<std::byte> argument_bytes(const emu::LaunchState& state, const Argument& argument,
                                      const ptx::Storage& parameter) {
  std::vector<std::byte> bytes = argument.value;
  if (argument.buffer >= 0) {
    DeviceMemory& memory = state.regions->memory();
    const std::string& symbol = state.plan->buffers.at(argument.buffer).symbol;
    const Allocation* variable =
        symbol.empty() ? nullptr
                       : memory.variable(state.plan->programs[state.launch().program], symbol);
    std::uint64_t pointer =
        (variable != nullptr ? *variable : memory.buffer_allocation(argument.buffer)).address +
        argument.offset;
    if (argument.texture) {
      pointer = stored_object(
          memory, descriptor_of(state.plan->buffers[argument.buffer], *argument.texture, pointer));
    }
    bytes.resize(sizeof pointer);
    std::memcpy(bytes.data(), &pointer, sizeof pointer);
  }
  bytes.resize(parameter.bytes);
  return bytes;
}

/// Lists the regions that are known before any block runs, and the windows onto them.
void add_regions(emu::LaunchState& state) {
  emu::RegionTable& table = *state.regions;
  const Plan& plan = *state.plan;
  const emu::Code& code = *state.code;
  for (int i = 0; i < std::ssize(plan.buffers); ++i) {
    if (plan.buffers[i].symbol.empty()) table.reach(table.memory().buffer_allocation(i).address);
  }
  for (const auto& [slot, fixed] : code.fixed) {
    if (fixed.kind == emu::Fixed::Kind::Variable) state.variables[fixed.index] = 0;
  }
  for (auto& [index, address] : state.variables) {
    const Allocation* variable =
        table.memory().variable(plan.programs[state.launch().program], index);
    if (variable != nullptr) table.reach(address = variable->address);
  }

  const auto add = [&](Area area, Region region, std::byte* bytes) {
    state.windows[static_cast<int>(area)].push_back(table.add(std::move(region), bytes));
  };
  for (const emu::PlacedRegion& placed : code.shared) {
    Region region = placed.region;
    if (placed.is_dynamic) region.bytes = state.launch().shared_bytes;
    add(Area::Shared, std::move(region), nullptr);
  }
  for (const emu::PlacedRegion& placed : code.local) add(Area::Local, placed.region, nullptr);
  // No observer hears of the workspace. Each block has its own, as `Block` explains.
  static const Region workspace{.name = "the grid's workspace", .bytes = 8};
  state.windows[static_cast<int>(Area::Grid)].push_back({.region = &workspace});
  const std::vector<Parameter>& named = plan.signature(state.pass).parameters;
  for (std::size_t i = 0; i < state.arguments.size(); ++i) {
    add(Area::Param,
        {.space = ptx::Space::Param,
         .name = i < named.size() ? named[i].name : "",
         .bytes = std::ssize(state.arguments[i])},
        state.arguments[i].data());
  }
}

}  // namespace

PreparedLaunch::PreparedLaunch(const Plan& plan, int pass, DeviceMemory& memory,
                               std::shared_ptr<const ptx::Module> module, Shortcuts shortcuts) {
  auto state = std::make_unique<emu::LaunchState>();
  const Launch& launch = plan.launches.at(pass);
  const Signature* signature = plan.program(pass).find_kernel(launch.kernel);
  state->plan = &plan;
  state->pass = pass;
  state->regions = std::make_unique<emu::RegionTable>(memory);
  state->module = module ? std::move(module) : ptx::module_of(plan.programs[launch.program]);
  const ptx::Function* kernel =
      signature != nullptr ? state->module->find(signature->symbol) : nullptr;
  if (kernel == nullptr || !kernel->has_body || !kernel->is_kernel) {
    throw std::invalid_argument(fmt::format("the program has no kernel '{}'", launch.kernel));
  }
  if (launch.arguments.size() != kernel->parameters.size()) {
    throw std::invalid_argument(fmt::format("'{}' takes {} arguments, and is given {}",
                                            launch.kernel, kernel->parameters.size(),
                                            launch.arguments.size()));
  }
  state->code = emu::code_of(state->module, *kernel, shortcuts);
  if (divide_up(launch.block.count(), warp_size) * state->code->frame_bytes >
      max_block_frame_bytes) {
    throw Unsupported(signature->start, "so many variables in so large a block");
  }
  if (state->code->syncs_grid && launch.grid.count() > most_resident_blocks(launch.block.count())) {
    throw Unsupported(signature->start, "grid.sync() among more blocks than a card holds at once");
  }
  // The frames of the build as written are much larger than those that a card would have.
  state->stack_bytes = plan.program(pass).as_written ? INT64_MAX : memory.stack_bytes();
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    state->arguments.push_back(argument_bytes(*state, launch.arguments[i], kernel->parameters[i]));
  }
  add_regions(*state);
  state_ = std::move(state);
}

PreparedLaunch::~PreparedLaunch() = default;

const Plan& PreparedLaunch::plan() const {
  return *state_->plan;
}

int PreparedLaunch::pass() const {
  return state_->pass;
}

const Launch& PreparedLaunch::launch() const {
  return state_->launch();
}

const ptx::Module& PreparedLaunch::module() const {
  return *state_->module;
}

const ptx::Function& PreparedLaunch::kernel() const {
  return *state_->code->routines[0].function;
}

std::vector<const ptx::Function*> PreparedLaunch::functions() const {
  std::vector<const ptx::Function*> functions;
  for (const emu::Routine& routine : state_->code->routines) functions.push_back(routine.function);
  return functions;
}

bool PreparedLaunch::calls_pointers() const {
  return state_->code->calls_pointers;
}

bool PreparedLaunch::syncs_grid() const {
  return state_->code->syncs_grid;
}

bool PreparedLaunch::uses_heap() const {
  return state_->code->uses_heap;
}

DeviceMemory& PreparedLaunch::memory() const {
  return state_->regions->memory();
}

std::span<const std::byte> PreparedLaunch::argument(int index) const {
  return state_->arguments.at(index);
}

std::vector<const Region*> PreparedLaunch::regions() const {
  return state_->regions->regions();
}

}  // namespace wg
