// `__syncthreads()`, and named barriers for a part of a block.
#include <fmt/core.h>

#include <utility>

#include "emulator/run/scheduler.hpp"

namespace wg::emu {
namespace {

int ayes_of(const Warp& warp, const Segment& segment, LaneMask lanes) {
  if (segment.reduction == Segment::Reduction::None) return 0;
  return std::popcount(lanes & warp.mask_of(segment.inputs.back()));
}

}  // namespace

void Scheduler::tell_arrival(const Warp& warp, const Path& path, int barrier, int threads) const {
  if ((block_.wanted & Observer::Arrivals) == 0) return;
  const Segment& segment = code_.segments[path.segment];
  const Call* call = path.call < 0 ? nullptr : &warp.calls[path.call];
  block_.observer->on_arrival({segment.last(), warp.index, path.lanes,
                               call != nullptr ? call->chain : 0,
                               call != nullptr ? call->outer_call : segment.last()->outer_place,
                               barrier, threads, !segment.only_arrives});
}

void Scheduler::pass_barrier(Warp& warp, Paths& paths, int threads, int ayes) {
  for (const Path& path : paths) {
    const Segment& segment = code_.segments[path.segment];
    if (segment.reduction != Segment::Reduction::None) {
      const bool holds = segment.reduction == Segment::Reduction::All ? ayes == threads : ayes > 0;
      const int result = segment.reduction == Segment::Reduction::Count ? ayes : holds ? ~0 : 0;
      auto* out = warp.lanes<int>(segment.outputs[0]);
      for (const int lane : LanesOf{path.lanes}) out[lane] = result;
    }
    make_ready(warp, path.call, path.lanes, segment.next);
  }
  paths.clear();
}

bool Scheduler::release_barrier() {
  if (std::ranges::all_of(warps_, [](const Warp& warp) { return warp.at_barrier.empty(); })) {
    return false;
  }
  int threads = 0;
  int ayes = 0;
  for (const Warp& warp : code_.has_barrier_reductions ? warps_ : std::span<Warp>()) {
    for (const Path& path : warp.at_barrier) {
      threads += std::popcount(path.lanes);
      ayes += ayes_of(warp, code_.segments[path.segment], path.lanes);
    }
  }
  if ((block_.wanted & Observer::Releases) != 0) block_.observer->on_release();
  block_.quiet.end_in_shared_memory();
  for (Warp& warp : warps_) {
    Path* only = warp.at_barrier.size() == 1 ? warp.at_barrier.begin() : nullptr;
    if (only == nullptr || only->call >= 0 || code_.has_barrier_reductions) {
      pass_barrier(warp, warp.at_barrier, threads, ayes);
      continue;
    }
    const Edge& next = code_.segments[only->segment].next;
    warp.ready.add(next.segment, -1, only->lanes, next.order);
    warp.at_barrier.clear();
  }
  return true;
}

void Scheduler::count_at_named_barrier(Warp& warp) {
  LaneMask lanes = 0;
  for (const Path& path : warp.at_named_barrier) lanes |= path.lanes;
  if (warp.is_counted || lanes != warp.alive) return;

  const Path& first = warp.at_named_barrier[0];
  const Segment& segment = code_.segments[first.segment];
  const auto input = [&](int index) {
    return warp.lanes<int>(segment.inputs[index])[std::countr_zero(first.lanes)];
  };
  const int number = input(0) & (static_cast<int>(named_barriers_.size()) - 1);
  NamedBarrier& barrier = named_barriers_[number];
  barrier.expected = input(1) > 0 ? input(1) : static_cast<int>(warps_.size()) * warp_size;
  ++barrier.warps;
  is_idle_ = false;
  for (const Path& path : warp.at_named_barrier) {
    tell_arrival(warp, path, number, barrier.expected);
    barrier.threads += std::popcount(path.lanes);
    barrier.ayes += ayes_of(warp, code_.segments[path.segment], path.lanes);
  }
  if (segment.only_arrives) {
    pass_barrier(warp, warp.at_named_barrier, 0, 0);
  } else {
    warp.is_counted = true;
    barrier.waiting_warps |= 1U << warp.index;
  }
  if (barrier.warps * warp_size >= barrier.expected) release_named_barrier(number);
}

void Scheduler::release_named_barrier(int number) {
  const NamedBarrier barrier = std::exchange(named_barriers_[number], {});
  if ((block_.wanted & Observer::Releases) != 0) block_.observer->on_named_release(number);
  for (const int index : LanesOf{barrier.waiting_warps}) {
    warps_[index].is_counted = false;
    pass_barrier(warps_[index], warps_[index].at_named_barrier, barrier.threads, barrier.ayes);
  }
}

bool Scheduler::settle_named_barriers() {
  const auto stuck =
      std::ranges::find_if(warps_, [](const Warp& warp) { return !warp.at_named_barrier.empty(); });
  if (stuck == warps_.end()) return false;
  const auto live = std::ranges::count_if(warps_, [](const Warp& warp) { return warp.alive != 0; });
  const Path& path = stuck->at_named_barrier[0];
  RunFault fault =
      stuck->fault(RunFault::Kind::Deadlock, code_.segments[path.segment].last(), path.lanes);
  for (int number = 0; number < std::ssize(named_barriers_); ++number) {
    const NamedBarrier& barrier = named_barriers_[number];
    if (!has_lane(barrier.waiting_warps, stuck->index)) continue;
    // A barrier for the whole block does not wait for warps that have exited.
    if (divide_up(barrier.expected, warp_size) == std::ssize(warps_) && barrier.warps >= live) {
      release_named_barrier(number);
      return true;
    }
    fault.text = fmt::format("it is for {} threads, but only {} come", barrier.expected,
                             barrier.warps * warp_size);
  }
  end_block(fault);
  return false;
}

}  // namespace wg::emu
