#include "observers/check/ordering.hpp"

#include "ptx/flow.hpp"

namespace wg::check {

void Ordering::Clocks::join(const Clocks& other) {
  known.join(other.known);
  for (const Scope scope : {InBlock, OnDevice}) fenced[scope].join(other.fenced[scope]);
  acquired.join(other.acquired);
}

Ordering::Ordering(const PreparedLaunch& launch, const KernelFacts& facts)
    : grid_(launch.launch().grid),
      semantics_(facts.semantics),
      has_fences_(facts.has_fences),
      has_copies_(facts.has_copies),
      has_block_atomics_(facts.has_block_atomics),
      block_{.warps = std::vector<Warp>(warps_of(launch))} {}

Order Ordering::order_in_block(const Visit& earlier, Time time, int earlier_lane, int warp,
                               int lane) const {
  const Warp& other = block_.warps[earlier.warp];
  if (time < block_.phase) {
    const bool missed = has_lane(other.exited, earlier_lane) &&
                        other.exit_phase[other.exits_together ? 0 : earlier_lane] <= time;
    return missed ? Order::BeforeMissedBarrier : Order::Before;
  }
  const bool is_before =
      earlier.warp == warp &&
      (earlier_lane == lane || time < other.synced ||
       (!other.lane_clocks.empty() && time < other.lane_clocks[lane][earlier_lane]));
  return is_before ? Order::Before : Order::Unordered;
}

Order Ordering::order(const Visit& earlier, int earlier_lane, int warp, int lane,
                      std::uint64_t word) const {
  Time time = earlier.time;
  if (earlier.block == block_.number) {
    if (has_copies_ && earlier.kind == AccessKind::Store && semantics(earlier).is_copy) {
      const std::optional<Time> end = block_.warps[earlier.warp].copies[earlier_lane].end_of(time);
      if (!end) return Order::StillCopying;
      time = *end;
    }
    const Order order = order_in_block(earlier, time, earlier_lane, warp, lane);
    if (order != Order::Unordered) return order;
  }
  if (time < grid_phase_) return Order::Before;
  if (block_.warps[warp].threads.empty()) return Order::Unordered;
  const Thread& own = block_.warps[warp].threads[lane];
  // Every thread sees the atomics on one address in one order, so they need no fence.
  const bool is_known = (semantics(earlier).is_atomic && time < own.acquired.at(word)) ||
                        time < own.known.at(key_of(earlier.block)) ||
                        time < own.known.at(key_of(earlier.block, earlier.warp)) ||
                        time < own.known.at(key_of(earlier.block, earlier.warp, earlier_lane));
  return is_known ? Order::Before : Order::Unordered;
}

bool Ordering::has_pending_copies() const {
  return has_copies_ && std::ranges::any_of(block_.warps, [](const Warp& warp) {
           return std::ranges::any_of(warp.copies, &AsyncCopies::has_pending);
         });
}

void Ordering::on_block_start(Index3 block) {
  block_.number = grid_.number_of(block);
  block_.phase = ++time_;
  block_.missed_barrier = nullptr;
  block_.named_barriers.clear();
  if (!block_.releases.empty()) block_.releases = {};
  for (Warp& warp : block_.warps) {
    warp.now = block_.phase;
    warp.exited = 0;
    warp.threads.clear();
    if (has_copies_) warp.copies.assign(warp_size, {});
  }
}

void Ordering::on_block_end() {
  if (!has_fences_ && !has_copies_) return;
  for (int warp = 0; warp < std::ssize(block_.warps); ++warp) pass_instructions(warp, nullptr);
}

void Ordering::on_block_pause() {
  on_block_end();
  paused_.put(grid_.place_of(block_.number), block_);
}

std::vector<Ordering::Thread>& Ordering::threads_of(int warp) {
  block_.warps[warp].threads.resize(warp_size);
  return block_.warps[warp].threads;
}

template <class Change>
void Ordering::change(int warp, LaneMask lanes, VectorClock Clocks::* clock, Change change_one) {
  std::vector<Thread>& threads = threads_of(warp);
  std::optional<VectorClock> before;
  VectorClock after;
  for_each_lane(lanes, [&](int lane) {
    VectorClock& own = threads[lane].*clock;
    if (!before || !own.is_copy_of(*before)) {
      before = after = own;
      change_one(after);
    }
    own = after;
  });
}

VectorClock Ordering::fenced_by(int warp, LaneMask lanes, Scope scope) const {
  const std::vector<Thread>& threads = block_.warps[warp].threads;
  VectorClock all;
  if (threads.empty()) return all;
  bool is_whole_warp = lanes == ~LaneMask{0};
  for_each_lane(lanes, [&](int lane) {
    all.join(threads[lane].fenced[scope]);
    is_whole_warp &= threads[lane].fenced_at[scope] == threads[0].fenced_at[scope];
  });
  for_each_lane(is_whole_warp ? 1 : lanes, [&](int lane) {
    all.raise(key_of(block_.number, warp, is_whole_warp ? warp_size : lane),
              threads[lane].fenced_at[scope]);
  });
  return all;
}

Ordering::Clocks Ordering::clocks_of(int warp, LaneMask lanes) const {
  const std::vector<Thread>& threads = block_.warps[warp].threads;
  Clocks all{.fenced = {fenced_by(warp, lanes, InBlock), fenced_by(warp, lanes, OnDevice)}};
  for_each_lane(threads.empty() ? 0 : lanes, [&](int lane) {
    all.known.join(threads[lane].known);
    all.acquired.join(threads[lane].acquired);
  });
  return all;
}

void Ordering::fence(int warp, bool is_for_block) {
  Warp& own = block_.warps[warp];
  std::vector<Thread>& threads = threads_of(warp);
  own.now = ++time_;
  std::optional<VectorClock> known;
  VectorClock past;
  for_each_lane(own.lanes, [&](int lane) {
    Thread& thread = threads[lane];
    if (!known || !thread.known.is_copy_of(*known) || !own.lane_clocks.empty()) {
      known = past = thread.known;
      past.raise(key_of(block_.number), block_.phase);
      past.raise(key_of(block_.number, warp), own.synced > block_.phase ? own.synced : 0);
      for (int other = 0; other < std::ssize(own.lane_clocks); ++other) {
        const Time met = own.lane_clocks[lane][other];
        if (met > std::max(block_.phase, own.synced)) {
          past.raise(key_of(block_.number, warp, other), met);
        }
      }
    }
    for (int scope = InBlock; scope <= (is_for_block ? InBlock : OnDevice); ++scope) {
      thread.fenced[scope] = past;
      thread.fenced_at[scope] = own.now;
    }
  });
}

void Ordering::on_arrival(const Arrival& arrival) {
  if (arrival.threads == 0) {
    block_.barrier = arrival.instruction;
    return;
  }
  pass_instructions(arrival.warp, nullptr);
  NamedBarrier& barrier = block_.named_barriers[arrival.barrier];
  barrier.clocks.join(clocks_of(arrival.warp, ~LaneMask{0}));
  barrier.clocks.known.raise(key_of(block_.number), block_.phase);
  barrier.clocks.known.raise(key_of(block_.number, arrival.warp),
                             block_.warps[arrival.warp].now = ++time_);
  if (arrival.waits) barrier.waiting_warps |= 1U << arrival.warp;
}

void Ordering::on_named_release(int barrier) {
  const NamedBarrier released = std::exchange(block_.named_barriers[barrier], {});
  for_each_lane(released.waiting_warps, [&](int warp) {
    block_.warps[warp].threads.assign(warp_size, {released.clocks});
    block_.warps[warp].now = ++time_;
  });
}

void Ordering::on_release() {
  std::optional<Clocks> all;
  for (int warp = 0; warp < std::ssize(block_.warps); ++warp) {
    if (has_fences_ || has_copies_) pass_instructions(warp, nullptr);
    if (has_fences_ && !block_.warps[warp].threads.empty()) {
      (all ? *all : all.emplace()).join(clocks_of(warp, ~LaneMask{0}));
    }
    if (block_.warps[warp].exited != 0 && block_.missed_barrier == nullptr) {
      block_.missed_barrier = block_.barrier;
    }
  }
  block_.phase = ++time_;
  for (Warp& warp : block_.warps) {
    warp.now = block_.phase;
    if (all) warp.threads.assign(warp_size, {*all});
  }
}

void Ordering::on_warp_sync(const WarpSync& sync) {
  // A shuffle or a vote orders no memory. A whole warp loads or stores a matrix as one.
  const bool moves_matrix = ptx::gathers(*sync.instruction) || ptx::scatters(*sync.instruction);
  if (sync.instruction->opcode != "bar" && !moves_matrix) return;
  pass_instructions(sync.warp, moves_matrix ? sync.instruction : nullptr);
  Warp& warp = block_.warps[sync.warp];
  warp.now = ++time_;
  if (!warp.threads.empty()) {
    const Thread met{clocks_of(sync.warp, sync.lanes)};
    for_each_lane(sync.lanes, [&](int lane) { warp.threads[lane] = met; });
  }
  if (sync.lanes == sync.alive) {
    warp.synced = warp.now;
    return;
  }
  warp.lane_clocks.resize(warp_size);
  LaneClock joined{};
  for_each_lane(sync.lanes, [&](int lane) {
    for (int i = 0; i < warp_size; ++i) joined[i] = std::max(joined[i], warp.lane_clocks[lane][i]);
    joined[lane] = warp.now;
  });
  for_each_lane(sync.lanes, [&](int lane) { warp.lane_clocks[lane] = joined; });
}

void Ordering::on_exit(int warp, LaneMask lanes) {
  block_.warps[warp].exited |= lanes;
  block_.warps[warp].exits_together = lanes == ~LaneMask{0};
  if (block_.warps[warp].exits_together) lanes = 1;
  for_each_lane(lanes, [&](int lane) { block_.warps[warp].exit_phase[lane] = block_.phase; });
}

void Ordering::on_stretch(const Stretch& stretch) {
  pass_instructions(stretch.warp, nullptr);
  block_.warps[stretch.warp].ahead = stretch.instructions;
  block_.warps[stretch.warp].lanes = stretch.lanes;
}

void Ordering::on_access(const Access& access) {
  pass_instructions(access.warp, access.instruction);
  const Semantics semantics = semantics_[access.instruction->id];
  Warp& warp = block_.warps[access.warp];
  if (semantics.is_copy) {
    for_each_lane(access.lanes, [&](int lane) { warp.copies[lane].start(warp.now); });
  } else if (semantics.is_strong() && has_fences_) {
    for (LaneMask left = access.lanes; left != 0;) {
      LaneMask together = 0;
      for_each_lane(left, [&](int lane) {
        if (access.offsets[lane] == access.offsets[first_lane(left)]) together |= 1U << lane;
      });
      release_and_acquire(access, together, semantics);
      left &= ~together;
    }
    if (semantics.acquires) warp.now = ++time_;
  }
}

void Ordering::release_and_acquire(const Access& access, LaneMask lanes, Semantics semantics) {
  const std::uint32_t offset = access.offsets[first_lane(lanes)];
  const std::uint64_t address = static_cast<std::uint64_t>(access.region->id) << 32 | offset;
  const auto exchange = [&](Releases& all, Scope scope) {
    if (access.kind != AccessKind::Load) {
      const VectorClock released = fenced_by(access.warp, lanes, scope);
      if (!released.is_empty()) all[address].join(released);
    }
    if (const auto found = all.find(address); found != all.end() && semantics.acquires) {
      change(access.warp, lanes, &Clocks::known,
             [&](VectorClock& known) { known.join(found->second); });
    }
  };
  exchange(block_.releases, InBlock);
  if (access.region->space == ptx::Space::Global && !semantics.is_for_block) {
    exchange(releases_, OnDevice);
  }
  if (!semantics.acquires) return;
  change(access.warp, lanes, &Clocks::acquired, [&](VectorClock& acquired) {
    for (std::uint32_t at = offset; at < offset + access.bytes; at += 4) {
      acquired.raise(word_of(*access.region, at), time_ + 1);
    }
  });
}

void Ordering::pass_instructions(int warp, const ptx::Instruction* last) {
  Warp& own = block_.warps[warp];
  for (const ptx::Instruction& instruction : take_through(own.ahead, last)) {
    const Semantics semantics = semantics_[instruction.id];
    if (has_copies_ && (semantics.commits || semantics.awaits)) pass_copy_control(own, instruction);
    if (semantics.is_fence) fence(warp, semantics.is_for_block);
  }
}

void Ordering::pass_copy_control(Warp& warp, const ptx::Instruction& instruction) {
  const Semantics semantics = semantics_[instruction.id];
  const std::int64_t left = instruction.has("wait_group") ? instruction.operands.at(0).value : 0;
  warp.now = ++time_;
  for_each_lane(warp.lanes, [&](int lane) {
    if (semantics.commits) warp.copies[lane].commit(warp.now);
    if (semantics.awaits) warp.copies[lane].wait(left, warp.now);
  });
}

}  // namespace wg::check
