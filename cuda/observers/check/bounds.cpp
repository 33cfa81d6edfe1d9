#include "observers/check/bounds.hpp"

#include "observers/check/names.hpp"

namespace wg::check {
namespace {

bool has_block_barrier_at(const ptx::Module& module, Place place) {
  return std::ranges::any_of(module.functions, [&](const ptx::Function& function) {
    return std::ranges::any_of(function.instructions, [&](const ptx::Instruction& instruction) {
      return instruction.place == place && instruction.opcode.starts_with("bar") &&
             !instruction.has("warp");
    });
  });
}

Cause cause_of(const RunFault& fault, const ptx::Module& module) {
  switch (fault.kind) {
    case RunFault::Kind::OutOfBounds:
      return Cause::OutOfBounds;
    case RunFault::Kind::Misaligned:
      return Cause::Misaligned;
    case RunFault::Kind::Texture:
      return Cause::Texture;
    case RunFault::Kind::HostPointer:
      return Cause::HostPointer;
    case RunFault::Kind::Freed:
      return Cause::Freed;
    case RunFault::Kind::PastRow:
      return Cause::PastRow;
    case RunFault::Kind::LongPrintf:
      return Cause::LongPrintf;
    case RunFault::Kind::BadFree:
      return Cause::BadFree;
    case RunFault::Kind::BadShuffle:
      return Cause::BadShuffle;
    case RunFault::Kind::Stack:
      return Cause::Stack;
    case RunFault::Kind::Assert:
      return Cause::Assert;
    case RunFault::Kind::Trap:
      return Cause::Trap;
    case RunFault::Kind::Endless:
      return Cause::Endless;
    case RunFault::Kind::Deadlock:
      break;
  }
  return !fault.text.empty() || has_block_barrier_at(module, fault.place) ? Cause::BarrierDeadlock
                                                                          : Cause::WarpDeadlock;
}

}  // namespace

Fault fault_of(const RunFault& fault, const ptx::Module& module) {
  return {.cause = cause_of(fault, module),
          .party = {fault.place, fault.block, fault.thread, fault.access},
          .region = fault.region,
          .offset = fault.offset,
          .bytes = fault.bytes,
          .row_bytes =
              fault.kind == RunFault::Kind::PastRow ? static_cast<std::int64_t>(fault.address) : 0,
          .count = fault.lanes,
          .text = fault.text};
}

void Bounds::on_fault(const RunFault& fault) {
  if (fault.kind == RunFault::Kind::PastRow) {
    // The same instructions also index a flat array through a pointer to a wider type.
    std::optional<int>& sides = sides_[*fault.region];
    if (!sides) sides = declared_sides(launch_, *fault.region);
    if (*sides < 2 || (fault.sides != 0 && fault.sides != *sides)) return;
  }
  log_.add(fault_of(fault, launch_.module()));
}

}  // namespace wg::check
