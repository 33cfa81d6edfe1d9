#include "observers/check/barriers.hpp"

namespace wg::check {
namespace {

/// `from` and `to` are in `Function::instructions`.
bool can_reach(const std::vector<ptx::BasicBlock>& blocks, int from, int to) {
  const auto block_of = [&](int at) {
    return std::ranges::upper_bound(blocks, at, {}, &ptx::BasicBlock::first) - blocks.begin() - 1;
  };
  if (block_of(from) == block_of(to) && from < to) return true;
  std::vector<bool> reached(blocks.size());
  for (std::vector<int> open = blocks[block_of(from)].successors; !open.empty();) {
    const int block = open.back();
    open.pop_back();
    if (reached[block]) continue;
    reached[block] = true;
    open.insert(open.end(), blocks[block].successors.begin(), blocks[block].successors.end());
  }
  return reached[block_of(to)];
}

}  // namespace

Barriers::Barriers(const PreparedLaunch& launch, std::span<const Loop> loops, FaultLog& log)
    : functions_(launch.functions()),
      loops_(loops),
      log_(log),
      follows_paths_(launch.plan().program(launch.pass()).as_written),
      warps_(warps_of(launch)) {}

void Barriers::on_block_start(Index3 block) {
  block_ = block;
  first_.reset();
  is_screened_ = std::exchange(has_had_block_, true) && screening_ != nullptr && !has_lost_threads_;
  for (Warp& warp : warps_) {
    warp.leaving = 0;
    if (!follows_paths_) continue;
    warp = {std::move(warp.turns)};
    warp.turns.assign(loops_.size(), {});
  }
}

Party Barriers::party_of(const Arrival& arrival) const {
  return {arrival.instruction->place, block_, first_thread(arrival.warp, arrival.lanes)};
}

void Barriers::on_stretch(const Stretch& stretch) {
  if (stretch.instructions.empty()) return;
  const ptx::Instruction& first = stretch.instructions[0];
  for (std::size_t index = 0; index < loops_.size(); ++index) {
    const Loop& loop = loops_[index];
    const int at = first.id - loop.function->instructions[0].id;
    if (at < 0 || at >= std::ssize(loop.holds)) continue;
    Turns& turns = warps_[stretch.warp].turns[index];
    if (&first == loop.head) {
      turns.inside |= stretch.lanes;
      for (int lane = 0; lane < warp_size; ++lane) turns.counts[lane] += stretch.lanes >> lane & 1;
    } else if (!loop.holds[at]) {
      for_each_lane(stretch.lanes & turns.inside, [&](int lane) { turns.counts[lane] = 0; });
      turns.inside &= ~stretch.lanes;
    }
  }
}

void Barriers::on_arrival(const Arrival& arrival) {
  if (arrival.threads != 0) return;  // it is meant for a part of the block
  if (!first_) {
    first_ = arrival;
    first_turns_.clear();
    for (const Turns& turns : warps_[arrival.warp].turns) {
      first_turns_.push_back(turns.counts[first_lane(arrival.lanes)]);
    }
  }
  // The optimiser may copy or merge calls, so only the build as written tells them apart.
  const bool is_same_place = arrival.instruction->place == first_->instruction->place;
  if (is_same_place && !follows_paths_) return;
  Fault fault{.cause = Cause::DifferentBarriers,
              .party = party_of(*first_),
              .other = party_of(arrival),
              .count = std::popcount(arrival.lanes)};
  if (is_same_place) {
    if (arrival.calls == first_->calls && arrival.outer_call == first_->outer_call) {
      return compare_turns(arrival);
    }
    fault.cause = Cause::DifferentCalls;
    fault.text = std::to_string(first_->outer_call.line);
    fault.other.place = arrival.outer_call;
  } else if (fault.other.place < fault.party.place) {
    std::swap(fault.party, fault.other);
  }
  log_.add(fault);
}

void Barriers::compare_turns(const Arrival& arrival) {
  for (std::size_t index = 0; index < loops_.size(); ++index) {
    const Turns& turns = warps_[arrival.warp].turns[index];
    LaneMask others = 0;
    for_each_lane(arrival.lanes, [&](int lane) {
      if (turns.counts[lane] != first_turns_[index]) others |= 1U << lane;
    });
    if (others == 0) continue;
    return log_.add(
        {.cause = Cause::DifferentTurns,
         .party = party_of(*first_),
         .other = {loops_[index].head->place, block_, first_thread(arrival.warp, others)},
         .count = std::popcount(others)});
  }
}

void Barriers::on_release() {
  if (!first_) return;
  for (int warp = 0; warp < std::ssize(warps_); ++warp) {
    const LaneMask leaving = std::exchange(warps_[warp].leaving, 0);
    if (leaving == 0) continue;
    if (is_screened_ && follows_paths_) return screening_->give_up();
    has_lost_threads_ = true;
    note(nullptr, warp, 0);
    Fault fault{.cause = Cause::ExitBeforeBarrier,
                .party = party_of(*first_),
                .other = {{}, block_, first_thread(warp, leaving)},
                .count = std::popcount(leaving),
                .is_advice = true};
    for_each_lane(leaving, [&](int lane) {
      const ptx::Instruction* latest = warps_[warp].latest[lane];
      if (!fault.is_advice || latest == nullptr || !is_past(first_->instruction, latest)) return;
      fault.cause = Cause::SkippedBarrier;
      fault.other = {latest->place, block_, warp * warp_size + lane};
      fault.is_advice = false;
    });
    log_.add(fault);
  }
  first_.reset();
}

void Barriers::note(const ptx::Instruction* instruction, int warp, LaneMask lanes) {
  Warp& state = warps_[warp];
  for_each_lane(state.newest_lanes & ~lanes, [&](int lane) { state.latest[lane] = state.newest; });
  state.newest = instruction;
  state.newest_lanes = lanes;
}

bool Barriers::is_past(const ptx::Instruction* barrier, const ptx::Instruction* instruction) {
  const auto [entry, is_new] = is_past_.try_emplace({barrier->id, instruction->id}, false);
  if (!is_new) return entry->second;
  for (const ptx::Function* function : functions_) {
    if (function->instructions.empty()) continue;
    const int from = barrier->id - function->instructions[0].id;
    const int to = instruction->id - function->instructions[0].id;
    if (std::min(from, to) < 0 || std::max(from, to) >= std::ssize(function->instructions))
      continue;
    const std::vector<ptx::BasicBlock> blocks = ptx::basic_blocks(*function);
    entry->second = can_reach(blocks, from, to) && !can_reach(blocks, to, from);
  }
  return entry->second;
}

}  // namespace wg::check
