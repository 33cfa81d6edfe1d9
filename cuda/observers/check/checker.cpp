#include "observers/check/checker.hpp"

namespace wg::check {
namespace {

bool is_on_one_line(const Fault& one, const Fault& other) {
  return one.party.place.line == other.party.place.line &&
         one.party.place.file == other.party.place.file;
}

bool follows_from(const Fault& fault, const Fault& cause) {
  switch (fault.cause) {
    case Cause::UnsetMemory:
      // The store came too late for want of a barrier, or was refused.
      return cause.region == fault.region &&
             ((cause.cause == Cause::Race && is_on_one_line(fault, cause) &&
               cause.other.access == AccessKind::Store &&
               cause.other.place.line != cause.party.place.line) ||
              (cause.cause == Cause::Misaligned && cause.party.access == AccessKind::Store));
    case Cause::Race:
      if (cause.cause == Cause::CopyNotAwaited) {
        return cause.region == fault.region && is_on_one_line(fault, cause);
      }
      // Two stores that clash, where that line's race with a load is told already.
      return cause.cause == Cause::Race && cause.region == fault.region &&
             fault.party.access == AccessKind::Store && cause.party.access == AccessKind::Load &&
             fault.party.place.line == cause.other.place.line &&
             fault.other.place.line == cause.other.place.line;
    case Cause::OutOfBounds:
    case Cause::Trap:
      // A pointer that is loaded from freed memory is null here.
      return cause.cause == Cause::Freed && fault.region == nullptr && is_on_one_line(fault, cause);
    case Cause::PastRow:
      return cause.cause == Cause::OutOfBounds && cause.region == fault.region &&
             is_on_one_line(fault, cause);
    case Cause::StoredTwice:
      return cause.cause == Cause::Race && cause.region == fault.region;
    case Cause::ShuffleFromAbsentLane:
      return is_on_one_line(fault, cause) &&
             (cause.cause == Cause::BadShuffle || cause.cause == Cause::LaneNotInMask ||
              cause.cause == Cause::MaskNamesAbsentLane);
    case Cause::DifferentCalls:
    case Cause::DifferentTurns:
    case Cause::SkippedBarrier:
    case Cause::StoreMissesBarrier:
    case Cause::ExitBeforeBarrier:
      return is_on_one_line(fault, cause) && cause.cause >= Cause::DifferentBarriers &&
             cause.cause < fault.cause;
    default:
      return false;
  }
}

/// Threads that exit before a barrier are at fault if the first block to read unset shared memory
/// after it is also the first to lose threads.
void blame_early_exits(std::vector<Fault>& faults) {
  for (Fault& exit : faults) {
    if (exit.cause != Cause::ExitBeforeBarrier) continue;
    for (Fault& unset : faults) {
      if (unset.cause == Cause::UnsetMemory && unset.region->space == ptx::Space::Shared &&
          unset.party.block == exit.party.block && exit.party.place < unset.party.place) {
        exit.is_advice = false;
        unset.missed_barrier_line = exit.party.place.line;
      }
    }
  }
}

}  // namespace

Checker::Checker(const PreparedLaunch& launch, bool hears_every_store)
    : facts_(facts_of(launch)),
      suspects_(warps_of(launch)),
      bounds_(launch, log_),
      ordering_(launch, *facts_),
      values_(launch, facts_->flows, suspects_.lanes, log_),
      unset_(launch, hears_every_store, values_, suspects_.lanes, log_),
      local_pointers_(launch, values_, log_),
      races_(launch, facts_->written, ordering_, suspects_.lanes, log_),
      barriers_(launch, facts_->barrier_loops, log_),
      masks_(log_) {}

void Checker::keep_blocks_apart(BlockOverlap& overlap) {
  races_.keep_blocks_apart(overlap);
  unset_.on_unset_update = [&overlap] { overlap.give_up(); };
}

void Checker::screen(Screening& screening) {
  suspects_.screening = &screening;
  values_.screen(screening);
  races_.screen(screening);
  barriers_.screen(screening);
}

std::vector<Observer*> Checker::observers() {
  return {&suspects_,       &bounds_, &ordering_, &values_, &unset_,
          &local_pointers_, &races_,  &barriers_, &masks_};
}

std::vector<Fault> Checker::root_faults() const {
  std::vector<Fault> faults = log_.in_order();
  std::erase_if(faults, [&](const Fault& fault) {
    return std::ranges::any_of(log_.faults(),
                               [&](const Fault& cause) { return follows_from(fault, cause); });
  });
  blame_early_exits(faults);
  return faults;
}

}  // namespace wg::check
