#include "emulator/run/scheduler.hpp"

#include <utility>

#include "emulator/run/heap.hpp"
#include "emulator/run/print.hpp"

namespace wg::emu {
namespace {

/// A warp runs for this many steps at most before the others have a turn.
constexpr std::int64_t turn_steps = 1 << 17;

// Lanes give way after 16 trips round a loop that polls the same addresses and changes nothing,
// or 16,384 round any loop that polls.
constexpr int idle_trip_suspicion = 1024;
constexpr int max_suspicion = 16 * idle_trip_suspicion;

/// The lanes in the deepest call run first, so that all which made a call return together.
std::int64_t order_of(const Warp& warp, int call, const Edge& edge) {
  return edge.order - (call < 0 ? 0 : std::int64_t{warp.calls[call].depth} << 48);
}

inline void insert_path(Paths& ready, const Path& path) {
  if (ready.empty() || ready.back().order > path.order) {
    return ready.add(path.segment, path.call, path.lanes, path.order);
  }
  Path* place = ready.end();
  for (; place != ready.begin() && place[-1].order <= path.order; --place) {
    if (place[-1].segment == path.segment && place[-1].call == path.call) {
      place[-1].lanes |= path.lanes;
      return;
    }
  }
  ready.insert(place, path);
}

Path with_lanes(Path path, LaneMask lanes) {
  path.lanes = lanes;
  return path;
}

bool can_run(const Warp& warp) {
  return !warp.ready.empty() || !warp.syncing.empty();
}

}  // namespace

void make_ready(Warp& warp, int call, LaneMask lanes, const Edge& edge) {
  insert_path(warp.ready, {edge.segment, call, lanes, order_of(warp, call, edge)});
}

void Scheduler::start() {
  work_ = {};
  saved_bytes_ = 0;
  has_ended_ = false;
  endless_loop_.reset();
  is_budget_low_ = false;
  if (std::exchange(waits_at_named_barrier_, false)) named_barriers_ = {};
  for (Warp& warp : warps_) warp.ready.add(code_.routines[0].entry, -1, warp.alive);
}

Outcome Scheduler::run(const std::stop_token& stop, std::int64_t patience) {
  block_.watched = block_.wanted;
  return block_.wanted != 0 ? run_rounds<true>(stop, patience) : run_rounds<false>(stop, patience);
}

template <bool IsHeard>
Outcome Scheduler::run_rounds(const std::stop_token& stop, std::int64_t patience) {
  const std::int64_t patient_until = block_.budget.spent() + patience;
  has_progressed_ = false;
  bool may_run = false;
  do {
    is_idle_ = true;
    block_.has_polled_global = false;
    may_run = false;
    for (Warp& warp : warps_) {
      if (!can_run(warp)) continue;
      run_turn<IsHeard>(warp);
      if (has_ended_) return Outcome::Ended;
      if (!can_run(warp)) continue;
      may_run = true;
      if (stop.stop_requested()) return Outcome::Ended;
    }
    if (stop.stop_requested()) return Outcome::Ended;
    // A named barrier may have let go of a warp that has had its turn.
    if (waits_at_named_barrier_) may_run = std::ranges::any_of(warps_, can_run);
    has_progressed_ |= !is_idle_;
    if (is_idle_ && block_.has_polled_global && block_.budget.spent() >= patient_until) {
      return Outcome::Waiting;
    }
  } while (may_run || (waits_at_named_barrier_ && settle_named_barriers()) ||
           (!has_ended_ && release_barrier()));
  return has_ended_ ? Outcome::Ended : Outcome::Completed;
}

void Scheduler::end_in_deadlock(std::string text) {
  const Warp& warp = *std::ranges::find_if(warps_, can_run);
  const Path& path = warp.ready.empty() ? warp.syncing.back() : warp.ready.back();
  RunFault fault =
      warp.fault(RunFault::Kind::Deadlock, code_.segments[path.segment].last(), path.lanes);
  fault.text = std::move(text);
  end_block(fault);
}

bool Scheduler::heed_budget(const Warp& warp) {
  block_.watched |= Observer::Accesses;
  block_.quiet.stop_counting();
  is_budget_low_ = block_.budget.is_low();
  if (!is_budget_low_) endless_loop_.reset();
  if (!block_.budget.is_used_up()) return true;
  const Path& path = warp.ready.empty() ? warp.syncing.back() : warp.ready.back();
  const ptx::Instruction* here = code_.segments[path.segment].last();
  end_block(endless_loop_ ? endless_loop_->second
                          : warp.fault(RunFault::Kind::Endless, here, path.lanes));
  return false;
}

template <bool IsHeard>
[[gnu::always_inline]] inline void Scheduler::run_turn(Warp& warp) {
  if (block_.budget.looks_within(2 * turn_steps) && !heed_budget(warp)) return;
  turn_end_ = block_.budget.spent() + turn_steps;
  do {
    if (!warp.ready.empty()) {
      warp.ready.back().lanes == warp.alive ? run_path<IsHeard, true>(warp)
                                            : run_path<IsHeard, false>(warp);
    } else if (warp.spinning.empty() && !warp.syncing.empty()) {
      complete_sync(warp, 0, true);  // the lanes that it names will never come
    } else {
      break;
    }
  } while (can_run(warp) && !has_ended_ && block_.budget.spent() < turn_end_);
  if (warp.spinning.empty()) {
    is_idle_ = false;
    return;
  }
  is_idle_ &= warp.ready.empty() && !warp.has_stored;
  for (const Path& path : warp.spinning) insert_path(warp.ready, path);
  warp.spinning.clear();
}

template <bool IsHeard, bool IsWhole>
[[gnu::always_inline]] inline void Scheduler::run_path(Warp& warp) {
  int at = warp.ready.back().segment;
  const int call = warp.ready.back().call;
  const LaneMask lanes = warp.active = warp.ready.back().lanes;
  warp.ready.pop_back();
  const Segment* const segments = code_.segments.data();
  BlockState& block = block_;
  for (;;) {
    const Segment& segment = segments[at];
    run_ops<IsHeard>(warp, segment, IsWhole ? segment.ops : segment.masked_ops);
    if (block.must_end) {
      has_ended_ = true;
      return;
    }
    const LaneMask ending = segment.test_flip ? lanes & (warp.tested ^ *segment.test_flip)
                            : segment.guard   ? lanes & warp.mask_of(*segment.guard)
                                              : lanes;
    const bool jumps = segment.end == Segment::End::Jump;
    if (IsHeard && jumps && (segment.test_flip || segment.guard) &&
        (block_.wanted & Observer::Branches) != 0) {
      block_.observer->on_branch({segment.last(), warp.index, lanes, ending});
    }

    const bool goes_on = ending == 0 || segment.end == Segment::End::Next;
    if (!goes_on && !(jumps && ending == lanes)) {
      if (ending != lanes) follow(warp, {at, call, lanes & ~ending}, segment.next);
      if (segment.end == Segment::End::Return && call < 0) return exit_lanes(warp, ending);
      if (segment.end != Segment::End::Barrier) return end_segment(warp, {at, call, ending});
      warp.at_barrier.add(at, call, ending);
      if (IsHeard) tell_arrival(warp, warp.at_barrier.back(), 0, 0);
      return;
    }
    // The lanes stay together. They run on unless others come before them or join them.
    const Edge& edge = goes_on ? segment.next : segment.targets[0];
    const bool is_first =
        IsWhole || warp.ready.empty() || order_of(warp, call, edge) < warp.ready.back().order;
    const bool is_watched = edge.goes_back && (warp.polled != 0 || is_budget_low_);
    if (!is_first || is_watched || block.budget.spent() >= turn_end_) {
      return follow(warp, {at, call, lanes}, edge);
    }
    at = edge.segment;
  }
}

template <bool IsHeard>
[[gnu::always_inline]] inline void Scheduler::run_ops(Warp& warp, const Segment& segment,
                                                      const std::vector<Op>& ops) {
  work_.instructions += std::ssize(segment.instructions);
  if (IsHeard) work_.lane_instructions += lanes_in(warp.active) * std::ssize(segment.instructions);
  block_.budget.spend(segment.steps);
  if (IsHeard && (block_.wanted & Observer::Lines) != 0) return run_ops_by_line(warp, segment, ops);
  if (IsHeard && (block_.wanted & Observer::Stretches) != 0 && !segment.instructions.empty()) {
    block_.observer->on_stretch({segment.instructions, warp.index, warp.active});
  }
  // Several places to call from let the processor foresee more of the calls.
  for (const Op *op = ops.data(), *end = op + ops.size(); op != end; ++op) {
    op->run(warp, *op);
    if (++op == end) break;
    op->run(warp, *op);
    if (++op == end) break;
    op->run(warp, *op);
  }
}

void Scheduler::run_ops_by_line(Warp& warp, const Segment& segment, std::span<const Op> ops) {
  auto op = ops.begin();
  for (auto rest = segment.instructions; !rest.empty();) {
    const auto line = rest.first(instructions_on_first_line(rest));
    rest = rest.subspan(line.size());
    block_.observer->on_stretch({line, warp.index, warp.active});
    for (; op != ops.end() && op->instruction <= &line.back(); ++op) op->run(warp, *op);
  }
}

void Scheduler::end_segment(Warp& warp, const Path& path) {
  const Segment& segment = code_.segments[path.segment];
  switch (segment.end) {
    case Segment::End::Next:
      return follow(warp, path, segment.next);
    case Segment::End::Jump:
      return follow(warp, path, segment.targets[0]);
    case Segment::End::IndexedJump:
      return jump_by_index(warp, path);
    case Segment::End::Call:
      return call(warp, path, segment.callee);
    case Segment::End::CallPointer:
      return call_pointers(warp, path);
    case Segment::End::Return:
      return return_from_call(warp, path);
    case Segment::End::Exit:
      return exit_lanes(warp, path.lanes);
    case Segment::End::Trap:
      return end_block(warp.fault(RunFault::Kind::Trap, segment.last(), path.lanes));
    case Segment::End::Assert:
      return end_block(failed_assertion(warp, segment, path.lanes));
    case Segment::End::Print:
      print(warp, segment, path.lanes);
      return follow(warp, path, segment.next);
    case Segment::End::Barrier:
      return;  // `run_path` has seen to it
    case Segment::End::NamedBarrier:
      waits_at_named_barrier_ = true;
      warp.at_named_barrier.add(path.segment, path.call, path.lanes);
      return count_at_named_barrier(warp);
    case Segment::End::Malloc:
      allocate_on_heap(launch_, warp, path);
      return follow(warp, path, segment.next);
    case Segment::End::Free:
      free_on_heap(launch_, warp, path);
      return follow(warp, path, segment.next);
    case Segment::End::WarpSync:
      warp.syncing.add(path.segment, path.call, path.lanes);
      complete_sync(warp, warp.syncing.size() - 1, false);
      return;
  }
}

void Scheduler::jump_by_index(Warp& warp, const Path& path) {
  const Segment& segment = code_.segments[path.segment];
  for (const int lane : LanesOf{path.lanes}) {
    const std::uint32_t index = warp.lanes<std::uint32_t>(segment.inputs[0])[lane];
    if (index >= segment.targets.size()) {
      return end_block(warp.fault(RunFault::Kind::Trap, segment.last(), 1U << lane));
    }
    follow(warp, with_lanes(path, 1U << lane), segment.targets[index]);
  }
}

void Scheduler::follow(Warp& warp, const Path& from, const Edge& edge) {
  const bool spins = edge.goes_back && note_jump_back(warp, from, edge);
  insert_path(spins ? warp.spinning : warp.ready,
              {edge.segment, from.call, from.lanes, order_of(warp, from.call, edge)});
}

bool Scheduler::note_jump_back(Warp& warp, const Path& from, const Edge& edge) {
  const std::int64_t order = order_of(warp, from.call, edge);
  if (block_.budget.is_low() && (!endless_loop_ || order > endless_loop_->first)) {
    const ptx::Instruction* jump = code_.segments[from.segment].last();
    endless_loop_ = {order, warp.fault(RunFault::Kind::Endless, jump, from.lanes)};
  }
  if (warp.polled == 0) return false;
  const bool is_idle = !warp.has_stored && warp.polled == warp.polled_before;
  is_idle_ &= !warp.has_stored;
  warp.suspicion += is_idle ? idle_trip_suspicion : 1;
  warp.polled_before = std::exchange(warp.polled, 0);
  warp.has_stored = false;
  if (warp.suspicion < max_suspicion) return false;
  warp.suspicion = 0;
  return true;
}

inline void Scheduler::exit_lanes(Warp& warp, LaneMask lanes) {
  warp.alive &= ~lanes;
  if ((block_.wanted & Observer::Arrivals) != 0) block_.observer->on_exit(warp.index, lanes);
  if (!warp.syncing.empty()) complete_syncs(warp);
  if (!warp.at_named_barrier.empty()) count_at_named_barrier(warp);
}

void Scheduler::end_block(const RunFault& fault) {
  has_ended_ = true;
  block_.observer->on_fault(fault);
}

}  // namespace wg::emu
