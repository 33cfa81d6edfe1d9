#include "emulator/run/heap.hpp"

namespace wg::emu {
namespace {

constexpr int heap_steps = 200;

/// As `Allocation::origin`.
std::string line_of_call(const LaunchState& launch, const Warp& warp, const Path& path) {
  const std::vector<Segment>& segments = launch.code->segments;
  Place place = segments[path.segment].last()->place;
  // A function that the compiler wrote, such as a destructor, has no lines.
  for (int call = path.call; place.line == 0 && call >= 0; call = warp.calls[call].parent) {
    place = segments[warp.calls[call].site].last()->place;
  }
  if (place.line == 0) return "a line of a library";
  return (place.file == 0 ? "line " : "") + line_text(launch.program(), place);
}

}  // namespace

void allocate_on_heap(const LaunchState& launch, Warp& warp, const Path& path) {
  const Segment& call = launch.code->segments[path.segment];
  for (const int lane : LanesOf{path.lanes}) {
    Allocation* allocation = launch.regions->memory().allocate(
        warp.lanes<std::int64_t>(call.inputs[0])[lane], MemoryKind::KernelHeap);
    if (allocation != nullptr) allocation->origin = line_of_call(launch, warp, path);
    for (const Slot result : call.outputs) {
      warp.lanes<std::uint64_t>(result)[lane] = allocation != nullptr ? allocation->address : 0;
    }
    warp.block->budget.spend(heap_steps);
  }
}

void free_on_heap(const LaunchState& launch, Warp& warp, const Path& path) {
  const Segment& call = launch.code->segments[path.segment];
  for (const int lane : LanesOf{path.lanes}) {
    warp.block->budget.spend(heap_steps);
    const std::uint64_t pointer = warp.lanes<std::uint64_t>(call.inputs[0])[lane];
    if (pointer == 0) continue;
    const Window* window = launch.regions->reach(pointer);
    Allocation* allocation = window != nullptr ? window->region->allocation : nullptr;
    const bool is_from_heap = allocation != nullptr && allocation->address == pointer &&
                              allocation->kind == MemoryKind::KernelHeap;
    if (is_from_heap && !allocation->is_freed) {
      allocation->freed_at = line_of_call(launch, warp, path);
      warp.block->observer->on_free(*window->region);
      launch.regions->free(*allocation);
      continue;
    }
    RunFault fault = warp.fault(RunFault::Kind::BadFree, call.last(), 1U << lane);
    fault.address = pointer;
    if (is_from_heap) {
      fault.region = window->region;
      fault.text = allocation->freed_at;
    }
    warp.block->observer->on_fault(fault);
  }
}

}  // namespace wg::emu
