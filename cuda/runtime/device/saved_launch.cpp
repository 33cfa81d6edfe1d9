#include "runtime/device/saved_launch.hpp"

#include <cstring>
#include <set>

#include "core/stored_pointers.hpp"
#include "emulator/emulator.hpp"
#include "runtime/device/footprint.hpp"

namespace wg::runtime {
namespace {

/// Notes the allocations that a launch loads pointers from.
class PointerLoads final : public Observer {
 public:
  unsigned wants() const override { return Accesses | PrivateAccesses; }
  void on_access(const Access& access) override {
    const Allocation* allocation = access.region->allocation;
    if (allocation == nullptr || access.kind != AccessKind::Load ||
        access.bytes < sizeof(std::uint64_t) ||
        !(access.instruction->has("u64") || access.instruction->has("b64"))) {
      return;
    }
    for (int lane = 0; lane < warp_size && !holders.contains(allocation->address); ++lane) {
      for (std::uint64_t at = 0, word = 0; at < access.bytes; at += sizeof word) {
        std::memcpy(&word, access.memory + access.offsets[lane] + at, sizeof word);
        if (emu::Address::of(word).has_slot()) holders.insert(allocation->address);
      }
    }
  }

  std::set<std::uint64_t> holders;  ///< their addresses
};

void give_type(Buffer& buffer, const Parameter& parameter) {
  const std::int64_t bytes = buffer.bytes();
  if (buffer.name.empty()) buffer.name = parameter.name;
  if (parameter.type.bytes() == 0 || bytes % parameter.type.bytes() != 0) return;
  buffer.element = parameter.type;
  buffer.type_bytes = parameter.type.bytes();
  buffer.columns = bytes / buffer.type_bytes;
}

}  // namespace

std::uint64_t address_in(const Argument& argument) {
  std::uint64_t address = 0;
  if (argument.value.size() == sizeof address)
    std::memcpy(&address, argument.value.data(), sizeof address);
  return address;
}

Plan save_launch(const Plan& plan, const DeviceMemory& memory, const std::stop_token& stop) {
  // Only running it shows which allocations it reaches through stored pointers.
  DeviceMemory scratch = memory.scratch_copy();
  FootprintRecorder recorder;
  PointerLoads pointers;
  ObserverList observers({&recorder, &pointers});
  run_launch(PreparedLaunch(plan, 0, scratch), std::array<Observer*, 1>{&observers}, {stop});

  Plan saved = plan;
  Launch& launch = saved.launches[0];
  const std::vector<Parameter>& parameters = plan.signature(0).parameters;
  std::vector<const Allocation*> pointed_to(launch.arguments.size());
  for (std::size_t i = 0; i < std::min(parameters.size(), pointed_to.size()); ++i) {
    if (parameters[i].is_pointer) pointed_to[i] = scratch.find(address_in(launch.arguments[i]));
  }
  saved.buffers = scratch.copied_buffers();
  const auto buffer_of = [&](const Allocation& allocation) {
    const auto found = std::ranges::find(saved.buffers, allocation.address, &Buffer::address);
    return found == saved.buffers.end() ? -1 : static_cast<int>(found - saved.buffers.begin());
  };

  for (std::size_t i = 0; i < pointed_to.size(); ++i) {
    Argument& argument = launch.arguments[i];
    if (pointed_to[i] != nullptr) argument.buffer = buffer_of(*pointed_to[i]);
    if (argument.buffer < 0) continue;
    argument.offset = static_cast<std::int64_t>(address_in(argument) - pointed_to[i]->address);
    argument.value.clear();
    give_type(saved.buffers[argument.buffer], parameters[i]);
  }

  for (Buffer& buffer : saved.buffers) {
    buffer.is_written = false;
    // Only by its type does a GPU's runner know to change the pointers in it.
    if (pointers.holders.contains(buffer.address) && !may_hold_pointers(buffer.element))
      give_type(buffer, {.type = {"pointer", Scalar::U64}});
  }
  for (const Touch& touch : recorder.footprint()) {
    const int index = buffer_of(*touch.allocation);
    if (touch.kind == AccessKind::Load || index < 0) continue;
    saved.buffers[index].is_written = true;
    if (saved.result < 0 || saved.buffers[index].bytes() > saved.result_buffer().bytes())
      saved.result = index;
  }
  return saved;
}

}  // namespace wg::runtime
