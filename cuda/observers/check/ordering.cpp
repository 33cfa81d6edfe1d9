#include "observers/check/ordering.hpp"

#include "ptx/flow.hpp"

namespace wg::check {

void Ordering::Clocks::join(const Clocks& other) {
  known.join(other.known);
  for_block.join(other.for_block);
  for_device.join(other.for_device);
  acquired = std::max(acquired, other.acquired);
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
    const bool missed =
        has_lane(other.exited, earlier_lane) && other.exit_phase[earlier_lane] <= time;
    return missed ? Order::BeforeMissedBarrier : Order::Before;
  }
  const bool is_before =
      earlier.warp == warp &&
      (earlier_lane == lane || time < other.synced ||
       (!other.lane_clocks.empty() && time < other.lane_clocks[lane][earlier_lane]));
  return is_before ? Order::Before : Order::Unordered;
}

Order Ordering::order(const Visit& earlier, int earlier_lane, int warp, int lane) const {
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
  const Clocks& own = block_.warps[warp].clocks;
  // Every thread sees the atomics on one address in one order, so they need no fence.
  if (time < grid_phase_ || (time < own.acquired && semantics(earlier).is_atomic)) {
    return Order::Before;
  }
  const bool is_known =
      !own.known.is_empty() && (time < own.known.at(key_of(earlier.block, earlier.warp)) ||
                                time < own.known.at(key_of(earlier.block, block_.warps.size())));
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
    warp.clocks = {};
    if (has_copies_) warp.copies.assign(warp_size, {});
  }
}

void Ordering::on_block_end() {
  for (int warp = 0; warp < std::ssize(block_.warps); ++warp) pass_instructions(warp, nullptr);
}

void Ordering::on_block_pause() {
  on_block_end();
  paused_.put(grid_.place_of(block_.number), block_);
}

VectorClock Ordering::past_of(int warp) {
  Warp& own = block_.warps[warp];
  own.now = ++time_;
  VectorClock past = own.clocks.known;
  past.raise(key_of(block_.number, block_.warps.size()), block_.phase);
  past.raise(key_of(block_.number, warp), own.now);
  return past;
}

void Ordering::on_arrival(const Arrival& arrival) {
  if (arrival.threads == 0) {
    block_.barrier = arrival.instruction;
    return;
  }
  pass_instructions(arrival.warp, nullptr);
  NamedBarrier& barrier = block_.named_barriers[arrival.barrier];
  barrier.clocks.join(block_.warps[arrival.warp].clocks);
  barrier.clocks.known.join(past_of(arrival.warp));
  if (arrival.waits) barrier.waiting_warps |= 1U << arrival.warp;
}

void Ordering::on_named_release(int barrier) {
  const NamedBarrier released = std::exchange(block_.named_barriers[barrier], {});
  for_each_lane(released.waiting_warps, [&](int warp) {
    block_.warps[warp].clocks.join(released.clocks);
    block_.warps[warp].now = ++time_;
  });
}

void Ordering::on_release() {
  Clocks all;
  for (int warp = 0; warp < std::ssize(block_.warps); ++warp) {
    pass_instructions(warp, nullptr);
    if (has_fences_) all.join(block_.warps[warp].clocks);
    if (block_.warps[warp].exited != 0 && block_.missed_barrier == nullptr) {
      block_.missed_barrier = block_.barrier;
    }
  }
  block_.phase = ++time_;
  for (Warp& warp : block_.warps) {
    warp.now = block_.phase;
    if (has_fences_) warp.clocks = all;
  }
}

void Ordering::on_warp_sync(const WarpSync& sync) {
  // A shuffle or a vote orders no memory. A whole warp loads or stores a matrix as one.
  const bool moves_matrix = ptx::gathers(*sync.instruction) || ptx::scatters(*sync.instruction);
  if (sync.instruction->opcode != "bar" && !moves_matrix) return;
  pass_instructions(sync.warp, moves_matrix ? sync.instruction : nullptr);
  Warp& warp = block_.warps[sync.warp];
  warp.now = ++time_;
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
    release_and_acquire(access, semantics);
  }
}

void Ordering::release_and_acquire(const Access& access, Semantics semantics) {
  Warp& warp = block_.warps[access.warp];
  Clocks& own = warp.clocks;
  const bool releases = access.kind != AccessKind::Load && !own.for_block.is_empty();
  if (!releases && !semantics.acquires) return;
  const auto exchange = [&](Releases& all, std::uint64_t address, const VectorClock& released) {
    if (const auto found = all.find(address); found != all.end() && semantics.acquires) {
      own.known.join(found->second);
    }
    if (releases && !released.is_empty()) all[address].join(released);
  };
  const bool reaches_device = access.region->space == ptx::Space::Global && !semantics.is_for_block;
  const LaneMask lanes = access.lowest == access.highest ? 1 : access.lanes;
  for_each_lane(lanes, [&](int lane) {
    const std::uint64_t address =
        static_cast<std::uint64_t>(access.region->id) << 32 | access.offsets[lane];
    exchange(block_.releases, address, own.for_block);
    if (reaches_device) exchange(releases_, address, own.for_device);
  });
  if (semantics.acquires) own.acquired = warp.now = ++time_;
}

void Ordering::pass_instructions(int warp, const ptx::Instruction* last) {
  Warp& own = block_.warps[warp];
  for (const ptx::Instruction& instruction : take_through(own.ahead, last)) {
    const Semantics semantics = semantics_[instruction.id];
    if (has_copies_ && (semantics.commits || semantics.awaits)) pass_copy_control(own, instruction);
    if (!semantics.is_fence) continue;
    own.clocks.for_block = past_of(warp);
    if (!semantics.is_for_block) own.clocks.for_device = own.clocks.for_block;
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
