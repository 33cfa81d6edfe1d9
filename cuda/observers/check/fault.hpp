// What the checking observers find, before it is put into words.
#pragma once

#include <functional>

#include "observers/check/warps.hpp"

namespace wg::check {

/// In the order of a report: what may cause other faults comes before them.
enum class Cause : std::uint8_t {
  OutOfBounds,
  Misaligned,
  Texture,  ///< or a surface
  HostPointer,
  Freed,
  PastRow,
  LongPrintf,
  ForeignLocal,  ///< `other` uses the pointer
  StaleLocal,    ///< likewise, with a pointer that an earlier launch stored
  BadFree,
  BadShuffle,
  Stack,
  Endless,
  Assert,
  Trap,
  BarrierDeadlock,
  WarpDeadlock,
  DifferentBarriers,   ///< `other` waits at another one
  DifferentCalls,      ///< `other` came to it by another call
  DifferentTurns,      ///< `other` came to it on another turn of the loop at its place
  SkippedBarrier,      ///< `other` went round it and worked on
  StoreMissesBarrier,  ///< `other` stored what is read after the barrier, and never came to it
  ExitBeforeBarrier,   ///< of `other`
  LaneNotInMask,
  MaskNamesAbsentLane,
  ShuffleFromAbsentLane,  ///< `other` uses the value
  Race,                   ///< with `other`
  CopyNotAwaited,         ///< which `other` started
  StaleLoad,              ///< through the read-only cache, of what `other` wrote
  UnsetMemory,
  UnsetVariable,  ///< `other` uses the value
  StoredTwice,    ///< with the same value, first by `other`
};

/// One thread at one place.
struct Party {
  Place place;
  Index3 block;
  int thread = 0;  ///< as `Dim3::number_of`
  AccessKind access = AccessKind::Load;
};

struct Fault {
  Cause cause = Cause::OutOfBounds;
  Party party;
  Party other;
  const Region* region = nullptr;
  std::int64_t offset = 0;
  unsigned bytes = 0;
  LaneMask mask = 0;            ///< the mask argument of a warp's operation
  int missed_barrier_line = 0;  ///< where memory is unset because threads exit before that
  std::int64_t row_bytes = 0;   ///< where `offset` counts from the start of a row
  bool lacks_scope = false;     ///< two atomics race, since one is only for its block
  std::int64_t count = 1;
  bool is_advice = false;
  std::string text;  ///< as `RunFault::text`
};

/// The faults of one launch. Those of one cause, line and array are counted with the first.
/// Allocations with one name and one origin count as one array.
class FaultLog {
 public:
  /// Where two have one cause, the one in the earlier block stays.
  void add(const Fault& fault);
  const std::vector<Fault>& faults() const { return faults_; }
  /// By cause and then by line, whatever order they came in.
  std::vector<Fault> in_order() const;

  /// Hears each occurrence as it happens.
  std::function<void(const Fault&)> listener;

 private:
  std::vector<Fault> faults_;
};

}  // namespace wg::check
