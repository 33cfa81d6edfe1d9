// Loads, stores and `cp.async`.
#include <cstring>
#include <mutex>

#include "emulator/ops/locate.hpp"

namespace wg::emu {
namespace {

constexpr int fault_steps = 256;

template <class T>
[[gnu::noinline]] void load_by_region(Warp& warp, const Op& op, LaneMask left) {
  while (left != 0) {
    Target target;
    locate_some(warp, op, AccessKind::Load, left, target);
    for (int k = 0; k < op.elements; ++k) {
      auto* out = warp.lanes<CellOfElement<T>>(op.out[k]);
      for (const int lane : LanesOf{target.failed}) out[lane] = 0;
      for (const int lane : LanesOf{target.lanes}) {
        out[lane] = read_element<T>(target.at(lane) + k * sizeof(T));
      }
    }
    if (target.lanes != 0) report_access(warp, op, AccessKind::Load, target);
  }
}

/// A `uchar4` goes as one word.
template <class T>
bool is_pixel(const Op& op, const Target& target) {
  return sizeof(T) == 1 && op.elements == 4 && target.window->lane_stride == 0;
}

template <class T>
void load_pixels(Warp& warp, const Op& op, const Target& target) {
  Lanes<U32> words;
  for (int lane = 0; lane < warp_size; ++lane)
    words[lane] = read_element<U32>(target.memory + target.offsets[lane]);
  unpack_pixels<T>(warp, op, words);
}

inline void store_pixels(const Warp& warp, const Op& op, const Target& target) {
  const Lanes<U32> words = packed_pixels(warp, op);
  for (const int lane : LanesOf{target.lanes})
    std::memcpy(target.memory + target.offsets[lane], &words[lane], sizeof(U32));
}

template <class T>
void load(Warp& warp, const Op& op) {
  using Out = CellOfElement<T>;
  const LaneMask lanes = lanes_of_access(warp, op);
  if (lanes == 0) return;
  Target target;
  if (!locate_together(warp, op, AccessKind::Load, lanes, target)) {
    return load_by_region<T>(warp, op, lanes);
  }
  if (is_pixel<T>(op, target)) {
    load_pixels<T>(warp, op, target);
    return report_access(warp, op, AccessKind::Load, target);
  }
  const std::size_t stride = target.window->lane_stride;
  for (int k = 0; k < op.elements; ++k) {
    Out* out = warp.lanes<Out>(op.out[k]);
    const std::byte* from = target.memory + k * sizeof(T);
    if (stride != 0) {
      for (const int lane : LanesOf{lanes}) {
        out[lane] = read_element<T>(from + lane * stride + target.offsets[lane]);
      }
    } else if (target.lowest == target.highest) {
      std::fill_n(out, warp_size, read_element<T>(from + target.lowest));
    } else {
#pragma GCC unroll 8
      for (int lane = 0; lane < warp_size; ++lane) {
        out[lane] = read_element<T>(from + target.offsets[lane]);
      }
    }
  }
  report_access(warp, op, AccessKind::Load, target);
}

template <class T>
void store(Warp& warp, const Op& op) {
  for (LaneMask left = lanes_of_access(warp, op); left != 0;) {
    Target target;
    if (locate_together(warp, op, AccessKind::Store, left, target)) {
      left = 0;
    } else {
      locate_some(warp, op, AccessKind::Store, left, target);
      if (target.lanes == 0) continue;
    }
    announce_store(warp, op, AccessKind::Store, target);
    const std::size_t stride = target.window->lane_stride;
    const bool as_words = is_pixel<T>(op, target);
    if (as_words) store_pixels(warp, op, target);
    for (int k = 0; k < op.elements && !as_words; ++k) {
      const auto* in = warp.lanes<CellOfElement<T>>(op.in[first_value + k]);
      std::byte* to = target.memory + k * sizeof(T);
      for (const int lane : LanesOf{target.lanes}) {
        const auto value = static_cast<T>(in[lane]);
        std::memcpy(to + lane * stride + target.offsets[lane], &value, sizeof value);
      }
    }
    report_access(warp, op, AccessKind::Store, target, overwritten_lanes<T>(warp, op, target));
  }
}

/// Of an access for which `window_of` has no window.
void blame_pointer(const BlockState& block, const Address& address, RunFault& fault) {
  const Window* freed = address.has_slot() ? block.regions->reach(fault.address) : nullptr;
  if (freed != nullptr) {
    const Allocation& allocation = *freed->region->allocation;
    fault.kind = RunFault::Kind::Freed;
    fault.region = freed->region;
    fault.offset = address.offset;
    fault.text = allocation.freed_at;
    fault.is_illegal_address = allocation.kind != MemoryKind::KernelHeap;
    return;
  }
  constexpr int widest_host_address = 48;
  fault.offset = static_cast<S64>(fault.address);
  fault.is_illegal_address = true;
  if (block.is_from_program && address.area == Area::Host && !is_near_null(fault.address) &&
      fault.address >> widest_host_address == 0) {
    fault.kind = RunFault::Kind::HostPointer;
  }
}

void report_bad_access(Warp& warp, const Op& op, AccessKind access, RunFault::Kind kind,
                       LaneMask lanes) {
  if (lanes == 0) return;
  BlockState& block = *warp.block;
  RunFault fault = warp.fault(kind, op.instruction, lanes);
  const Address address = address_of(warp, op, std::countr_zero(lanes));
  fault.access = access;
  fault.bytes = op.bytes;
  fault.address = address.bits();
  if (const Window* window = block.window_of(address)) {
    fault.region = window->region;
    fault.offset = address.offset - window->origin;
    if (!allows(*fault.region, access)) fault.text = "it is read-only";
  } else {
    blame_pointer(block, address, fault);
  }
  block.budget.spend(fault_steps);
  // A pointer that was loaded through a bad pointer is null, and no fault of its own.
  if (block.must_end && is_near_null(fault.address)) return;
  block.must_end |= fault.is_illegal_address && block.is_from_program;
  block.observer->on_fault(fault);
}

}  // namespace

void locate_some(Warp& warp, const Op& op, AccessKind kind, LaneMask& left, Target& target) {
  const Address first = address_of(warp, op, std::countr_zero(left));
  const Window* window = warp.block->window_of(first);
  LaneMask outside = 0;
  LaneMask misaligned = 0;
  target.lanes = 0;
  target.offsets = {};
  for (const int lane : LanesOf{left}) {
    const Address address = address_of(warp, op, lane);
    if (address.area != first.area || address.index != first.index) continue;
    if (address.area == Area::Host && warp.block->window_of(address) != window) continue;
    const S64 offset = window != nullptr ? address.offset - window->origin : -1;
    if (offset < 0 || offset + op.bytes > window->region->bytes || !allows(*window->region, kind)) {
      outside |= lane_bits[lane];
    } else if ((address.offset & (std::bit_ceil(op.bytes) - 1)) != 0) {
      misaligned |= lane_bits[lane];
    } else {
      target.lanes |= lane_bits[lane];
      target.offsets[lane] = static_cast<U32>(offset);
    }
  }
  if (target.lanes != 0) target.fill_in_absent_lanes();
  if (window != nullptr) target.set_window(warp, *window);
  target.failed = outside | misaligned;
  left &= ~(target.lanes | target.failed);
  warp.block->budget.spend(warp_size);
  report_bad_access(warp, op, kind, RunFault::Kind::OutOfBounds, outside);
  report_bad_access(warp, op, kind, RunFault::Kind::Misaligned, misaligned);
}

namespace {

std::mutex indivisible_mutex;

template <Handler Access>
void indivisibly(Warp& warp, const Op& op) {
  const std::scoped_lock lock(indivisible_mutex);
  Access(warp, op);
}

template <class T>
Handler indivisible_handler_of(AccessKind kind) {
  return kind == AccessKind::Load ? indivisibly<load<T>> : indivisibly<store<T>>;
}

}  // namespace

Handler indivisible_handler(AccessKind kind, Type type) {
  return type.is_wide() ? indivisible_handler_of<U64>(kind) : indivisible_handler_of<U32>(kind);
}

Handler load_handler(Type type) {
  if (type.bits == 8) {
    return type.is_signed() ? fastest<load<std::int8_t>>() : fastest<load<std::uint8_t>>();
  }
  if (type.bits == 16) {
    return type.is_signed() ? fastest<load<std::int16_t>>() : fastest<load<std::uint16_t>>();
  }
  return type.is_wide() ? fastest<load<U64>>() : fastest<load<U32>>();
}

Handler store_handler(Type type) {
  if (type.bits == 8) return fastest<store<std::uint8_t>>();
  if (type.bits == 16) return fastest<store<std::uint16_t>>();
  return type.is_wide() ? fastest<store<U64>>() : fastest<store<U32>>();
}

namespace {

void check_row(Warp& warp, const Op& op) {
  const U64* pointers = warp.lanes<U64>(op.in[0]);
  const U64* starts = warp.lanes<U64>(op.in[first_value]);
  const U64 row_bytes = *warp.lanes<U64>(op.in[first_value + 1]);
  // A column is in its row only if neither it nor what is left of the row is negative.
  U64 signs = 0;
  for (int lane = 0; lane < warp_size; ++lane) {
    const U64 column = pointers[lane] + op.displacement - starts[lane];
    signs |= column | (row_bytes - 1 - column);
  }
  if (static_cast<S64>(signs) >= 0) return;
  LaneMask outside = 0;
  for (int lane = 0; lane < warp_size; ++lane) {
    outside |= pointers[lane] + op.displacement - starts[lane] >= row_bytes ? lane_bits[lane] : 0;
  }
  outside &= lanes_of_access(warp, op);
  for (const int lane : LanesOf{outside}) {
    const Address address = address_of(warp, op, lane);
    const Window* window = address.area == Area::Shared ? warp.block->window_of(address) : nullptr;
    // An access outside the whole array is reported as that.
    const S64 offset = window == nullptr ? -1 : address.offset - window->origin;
    if (offset < 0 || offset >= window->region->bytes) continue;
    RunFault fault = warp.fault(RunFault::Kind::PastRow, op.instruction, lane_bits[lane]);
    fault.region = window->region;
    fault.access = op.instruction->opcode == "ld" ? AccessKind::Load : AccessKind::Store;
    fault.offset = static_cast<S64>(pointers[lane] + op.displacement - starts[lane]);
    fault.bytes = op.bytes;
    fault.address = row_bytes;
    fault.sides = *warp.lanes<int>(op.in[first_value + 2]);
    warp.block->observer->on_fault(fault);
  }
}

}  // namespace

Handler row_check_handler() {
  return fastest<check_row>();
}

void run_copy(Warp& warp, const Op& op) {
  const LaneMask lanes = lanes_of_access(warp, op);
  const U32* sizes = warp.lanes<U32>(op.in[first_value + 1]);
  Lanes<std::array<std::byte, 16>> data{};

  // A lane that reads only a part of its bytes is held to the bounds for that part.
  for (LaneMask unread = lanes; unread != 0;) {
    const U32 size = sizes[std::countr_zero(unread)];
    LaneMask left = 0;
    for (const int lane : LanesOf{unread}) left |= sizes[lane] == size ? lane_bits[lane] : 0;
    unread &= ~left;
    Op from = op;
    from.bytes = static_cast<std::uint8_t>(std::min<U32>(size, op.bytes));
    while (size != 0 && left != 0) {
      Target source;
      locate_some(warp, from, AccessKind::Load, left, source);
      for (const int lane : LanesOf{source.lanes}) {
        std::memcpy(data[lane].data(), source.at(lane), from.bytes);
      }
      if (source.lanes != 0) report_access(warp, from, AccessKind::Load, source);
    }
  }

  Op to = op;
  to.in[0] = op.in[first_value];
  to.in_shared_space = true;
  to.displacement = 0;
  for (LaneMask left = lanes; left != 0;) {
    Target target;
    locate_some(warp, to, AccessKind::Store, left, target);
    for (const int lane : LanesOf{target.lanes}) {
      std::memcpy(target.at(lane), data[lane].data(), op.bytes);
    }
    if (target.lanes != 0) report_access(warp, to, AccessKind::Store, target);
  }
}

}  // namespace wg::emu
