// Calls and returns. Lanes share a function's registers, each in its own column.
#include <fmt/core.h>

#include <cstring>

#include "emulator/run/scheduler.hpp"

namespace wg::emu {
namespace {

/// Of registers that a block's recursive calls have saved.
constexpr std::int64_t max_saved_bytes = std::int64_t{256} << 20;
constexpr int call_steps = 8;

std::uint64_t chained(std::uint64_t chain, Place call) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  for (const int part : {call.file, call.line, call.column})
    chain = (chain + part + 1) * golden_ratio;
  return chain;
}

void save_registers(const Warp& warp, const Routine& routine, std::vector<std::byte>& saved) {
  for (const auto& [slot, is_wide] : routine.registers) {
    saved.insert(saved.end(), warp.frame + slot, warp.frame + slot + slot_bytes(is_wide));
  }
}

template <std::size_t Bytes>
void restore_lanes(std::byte* to, const std::byte* from, LaneMask lanes) {
  for (const int lane : LanesOf{lanes}) std::memcpy(to + lane * Bytes, from + lane * Bytes, Bytes);
}

void restore_registers(const Warp& warp, const Routine& routine, const std::byte* saved,
                       LaneMask lanes) {
  for (const auto& [slot, is_wide] : routine.registers) {
    (is_wide ? restore_lanes<8> : restore_lanes<4>)(warp.frame + slot, saved, lanes);
    saved += slot_bytes(is_wide);
  }
}

}  // namespace

void Scheduler::hold_words(const Warp& warp, std::span<const Slot> from) {
  words_.resize(from.size());
  for (std::size_t k = 0; k < from.size(); ++k) {
    std::memcpy(words_[k].data(), warp.frame + from[k], sizeof words_[k]);
  }
  block_.budget.spend(call_steps + 4 * std::ssize(from));
}

void Scheduler::put_words(const Warp& warp, std::span<const Slot> to, LaneMask lanes) const {
  for (std::size_t k = 0; k < std::min(to.size(), words_.size()); ++k) {
    auto* out = warp.lanes<std::uint64_t>(to[k]);
    if (lanes == warp.alive) {
      std::memcpy(out, words_[k].data(), sizeof words_[k]);
    } else {
      for (const int lane : LanesOf{lanes}) out[lane] = words_[k][lane];
    }
  }
}

void Scheduler::call(Warp& warp, const Path& path, int routine) {
  const Segment& site = code_.segments[path.segment];
  const Routine& callee = code_.routines[routine];
  Call made{.parent = path.call,
            .site = path.segment,
            .routine = routine,
            .depth = path.call < 0 ? 1 : warp.calls[path.call].depth + 1,
            .lanes = path.lanes};
  const Place place = site.last()->place;
  const Call* parent = path.call < 0 ? nullptr : &warp.calls[path.call];
  made.chain = chained(parent != nullptr ? parent->chain : 0, place);
  made.outer_call = parent != nullptr ? parent->outer_call : site.last()->outer_place;
  for (int at = path.call; callee.is_recursive && at >= 0; at = warp.calls[at].parent) {
    if (warp.calls[at].routine != routine) continue;
    made.level = warp.calls[at].level + 1;
    save_registers(warp, callee, made.saved);
    block_.budget.spend(4 * std::ssize(callee.registers));
    break;
  }
  made.stack_bytes =
      (parent != nullptr ? parent->stack_bytes : 0) + (made.level > 0 ? callee.stack_bytes : 0);
  if (made.stack_bytes > launch_.stack_bytes) {
    RunFault fault = warp.fault(RunFault::Kind::Stack, site.last(), path.lanes);
    fault.text = fmt::format("calls nest {} deep, which takes more than the {} bytes of its stack",
                             made.depth, launch_.stack_bytes);
    return end_block(fault);
  }
  saved_bytes_ += std::ssize(made.saved);
  if (made.depth > max_call_depth || made.level >= callee.max_levels ||
      saved_bytes_ > max_saved_bytes) {
    RunFault fault = warp.fault(RunFault::Kind::Endless, site.last(), path.lanes);
    fault.text = "calls nest " + std::to_string(made.depth) + " deep";
    return end_block(fault);
  }

  hold_words(warp, site.inputs);
  put_words(warp, callee.parameters, path.lanes);
  for (const int lane : LanesOf{callee.is_recursive ? path.lanes : 0}) {
    warp.lanes<std::uint32_t>(callee.level)[lane] = made.level;
  }
  if (warp.free_calls.empty()) {
    warp.free_calls.push_back(static_cast<int>(warp.calls.size()));
    warp.calls.emplace_back();
  }
  const int index = warp.free_calls.back();
  warp.free_calls.pop_back();
  warp.calls[index] = std::move(made);
  make_ready(warp, index, path.lanes, {.segment = callee.entry});
}

void Scheduler::call_pointers(Warp& warp, const Path& path) {
  const Segment& site = code_.segments[path.segment];
  const auto* pointers = warp.lanes<std::uint64_t>(site.inputs.back());
  for (LaneMask left = path.lanes; left != 0 && !has_ended_;) {
    const std::uint64_t pointer = pointers[std::countr_zero(left)];
    Path part{path.segment, path.call};
    for (const int lane : LanesOf{left}) part.lanes |= pointers[lane] == pointer ? 1U << lane : 0;
    left &= ~part.lanes;

    const Address address = Address::of(pointer);
    const auto routine = code_.routine_of_function.find(address.index);
    if (address.area == Area::Function && address.offset == 0 &&
        routine != code_.routine_of_function.end()) {
      call(warp, part, routine->second);
    } else {
      RunFault fault = warp.fault(RunFault::Kind::Trap, site.last(), part.lanes);
      fault.text = "a call through a pointer that leads to no function";
      end_block(fault);
    }
  }
}

void Scheduler::return_from_call(Warp& warp, const Path& path) {
  Call& ended = warp.calls[path.call];
  const Routine& callee = code_.routines[ended.routine];
  const Segment& site = code_.segments[ended.site];
  hold_words(warp, callee.results);
  if (ended.level > 0) restore_registers(warp, callee, ended.saved.data(), path.lanes);
  put_words(warp, site.outputs, path.lanes);
  make_ready(warp, ended.parent, path.lanes, site.next);

  ended.lanes &= ~path.lanes;
  if (ended.lanes != 0) return;
  saved_bytes_ -= std::ssize(ended.saved);
  ended.saved = std::vector<std::byte>();
  warp.free_calls.push_back(path.call);
}

}  // namespace wg::emu
