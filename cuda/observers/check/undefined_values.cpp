#include "observers/check/undefined_values.hpp"

namespace wg::check {

UndefinedValues::UndefinedValues(const PreparedLaunch& launch, const ValueFlows& flows,
                                 Suspects& suspects, FaultLog& log)
    : suspects_(suspects), log_(log), flows_(flows), warps_(warps_of(launch)) {}

std::size_t UndefinedValues::parts_of(const Access& load) const {
  const ValueFlow& flow = flows_.of(*load.instruction);
  return flow.gathers ? 1 : flow.writes.size();
}

void UndefinedValues::spoil(const Access& load, std::size_t part, LaneMask lanes,
                            const Fault& fault) {
  if (is_screened_) return screening_->give_up();
  has_had_undefined_ = true;
  run_through(load.warp, load.instruction);
  const ValueFlow& flow = flows_.of(*load.instruction);
  const Value unset{lanes, origin_of(*load.instruction, load.warp, fault), false, fault.bytes < 4};
  if (!flow.gathers) return set(load.warp, flow.writes[part], lanes, unset);
  for (const int slot : flow.writes) set(load.warp, slot, lanes, unset);
}

void UndefinedValues::on_block_start(Index3 block) {
  is_screened_ =
      std::exchange(has_had_block_, true) && screening_ != nullptr && !has_had_undefined_;
  if (is_screened_) return;
  block_ = block;
  origins_.clear();
  origin_at_.clear();
  for (Warp& warp : warps_) {
    if (std::exchange(warp.undefined_slots, 0) != 0) std::ranges::fill(warp.slots, Value{});
  }
}

void UndefinedValues::on_block_end() {
  if (is_screened_) return;
  for (int warp = 0; warp < std::ssize(warps_); ++warp) {
    if (warps_[warp].undefined_slots != 0) run_through(warp, nullptr);
  }
}

void UndefinedValues::on_block_pause() {
  on_block_end();
  paused_.put(block_, warps_, origins_, origin_at_);
}

void UndefinedValues::on_block_resume(Index3 block) {
  paused_.take(block_ = block, warps_, origins_, origin_at_);
}

void UndefinedValues::on_stretch(const Stretch& stretch) {
  Warp& warp = warps_[stretch.warp];
  if (warp.undefined_slots != 0 || flows_.has_unset) return follow_to(stretch);
  warp.ahead = stretch.instructions;
  warp.lanes = stretch.lanes;
}

void UndefinedValues::follow_to(const Stretch& stretch) {
  run_through(stretch.warp, nullptr);
  if (stretch.instructions.empty()) return;
  warps_[stretch.warp].ahead = stretch.instructions;
  warps_[stretch.warp].lanes = stretch.lanes;
  for (const int slot : flows_.of(stretch.instructions[0]).unset) {
    set(stretch.warp, slot, stretch.lanes, {stretch.lanes});
  }
}

void UndefinedValues::on_access(const Access& access) {
  if (warps_[access.warp].undefined_slots == 0) return;
  local_access_ = access.region->space == ptx::Space::Local ? access.instruction : nullptr;
  run_through(access.warp, access.instruction);
}

void UndefinedValues::on_warp_sync(const WarpSync& sync) {
  const ValueFlow& flow = flows_.of(*sync.instruction);
  if (flow.kind != ValueFlow::Kind::Shuffles) return;
  if (is_screened_) return sync.reading_absent != 0 ? screening_->give_up() : void();
  has_had_undefined_ |= sync.reading_absent != 0;
  run_through(sync.warp, sync.instruction);
  Value value = get(sync.warp, flow.reads[0], sync.lanes);
  if (const LaneMask from = std::exchange(value.undefined, 0); from != 0) {
    for_each_lane(sync.lanes, [&](int lane) {
      if (has_lane(from, sync.sources[lane])) value.undefined |= 1U << lane;
    });
  }
  if (sync.reading_absent != 0) {
    if (value.undefined == 0) {
      const Party party{sync.instruction->place, block_,
                        first_thread(sync.warp, sync.reading_absent)};
      value.origin = origin_of(*sync.instruction, sync.warp, {Cause::ShuffleFromAbsentLane, party});
    }
    value.undefined |= sync.reading_absent;
  }
  set(sync.warp, flow.writes[0], sync.lanes, value);
}

void UndefinedValues::run_through(int warp, const ptx::Instruction* last) {
  for (const ptx::Instruction& instruction : take_through(warps_[warp].ahead, last)) {
    if (warps_[warp].undefined_slots == 0) return;
    follow(warp, instruction);
  }
}

void UndefinedValues::follow(int warp, const ptx::Instruction& instruction) {
  const ValueFlow& flow = flows_.of(instruction);
  const LaneMask lanes = warps_[warp].lanes;
  Value result;
  switch (flow.kind) {
    case ValueFlow::Kind::Shuffles:
      return;
    case ValueFlow::Kind::Copies:
      for (std::size_t i = 0; i < flow.writes.size(); ++i) {
        set(warp, flow.writes[i], lanes, get(warp, flow.reads[i], lanes));
      }
      return;
    case ValueFlow::Kind::Computes:
      result = with_origin(any_of(warp, flow.reads), warp, instruction);
      result.is_computed = true;
      break;
    case ValueFlow::Kind::Picks:
      result = any_of(warp, flow.steers);
      if (result.undefined == 0) result = all_of(warp, flow.reads);
      break;
    case ValueFlow::Kind::Narrows:
      result = any_of(warp, flow.reads);
      result.is_part = true;
      break;
    case ValueFlow::Kind::Joins:
      result = all_of(warp, flow.reads);
      for (const int slot : flow.reads) {
        const Value value = get(warp, slot, lanes);
        if (value.undefined != 0 && !value.is_part) result = with_origin(value, warp, instruction);
      }
      break;
    case ValueFlow::Kind::Stores: {
      // What is only copied may be padding, or a member that is not in use.
      const Value some = any_of(warp, flow.reads);
      if (some.is_computed) {
        use(some, warp, instruction);
      } else if (!flow.may_pad && &instruction != local_access_) {
        use(all_of(warp, flow.reads), warp, instruction);
      }
      [[fallthrough]];
    }
    case ValueFlow::Kind::Loads:
      use(any_of(warp, flow.steers), warp, instruction);
      break;
  }
  for (const int slot : flow.writes) set(warp, slot, lanes, result);
}

UndefinedValues::Value UndefinedValues::get(int warp, int slot, LaneMask lanes) const {
  if (slot < 0 || warps_[warp].undefined_slots == 0) return {};
  Value value = warps_[warp].slots[slot];
  value.undefined &= lanes;
  return value;
}

UndefinedValues::Value UndefinedValues::any_of(int warp, const std::vector<int>& slots) const {
  Value any;
  for (const int slot : slots) {
    const Value value = get(warp, slot, warps_[warp].lanes);
    if (any.undefined == 0) any = value;
    any.undefined |= value.undefined;
  }
  return any;
}

UndefinedValues::Value UndefinedValues::all_of(int warp, const std::vector<int>& slots) const {
  Value all = any_of(warp, slots);
  for (const int slot : slots) all.undefined = get(warp, slot, all.undefined).undefined;
  return all;
}

void UndefinedValues::set(int warp, int slot, LaneMask lanes, Value value) {
  Warp& state = warps_[warp];
  if (slot < 0 || (state.undefined_slots == 0 && value.undefined == 0)) return;
  state.slots.resize(flows_.slots);
  Value& old = state.slots[slot];
  const LaneMask undefined = (old.undefined & ~lanes) | value.undefined;
  state.undefined_slots += (undefined != 0 ? 1 : 0) - (old.undefined != 0 ? 1 : 0);
  if (value.undefined != 0) old = value;
  old.undefined = undefined;
}

int UndefinedValues::origin_of(const ptx::Instruction& instruction, int warp, const Fault& fault) {
  const auto [entry, is_new] = origin_at_.try_emplace({instruction.id, warp}, origins_.size());
  if (is_new) origins_.push_back(fault);
  return entry->second;
}

UndefinedValues::Value UndefinedValues::with_origin(Value value, int warp,
                                                    const ptx::Instruction& instruction) {
  if (value.undefined != 0 && value.origin < 0) {
    const Party party{instruction.place, block_, first_thread(warp, value.undefined)};
    value.origin = origin_of(instruction, warp, {Cause::UnsetVariable, party});
  }
  return value;
}

void UndefinedValues::use(Value value, int warp, const ptx::Instruction& instruction) {
  if (value.undefined == 0) return;
  Fault fault = origins_[with_origin(value, warp, instruction).origin];
  fault.other = {instruction.place, block_, first_thread(warp, value.undefined)};
  fault.count = std::popcount(value.undefined);
  suspects_[warp] |= value.undefined;
  log_.add(fault);
}

}  // namespace wg::check
