#include "observers/check/race_step.hpp"

#include <cstring>

namespace wg::check {

Races::Step::Step(Races& races, const Access& access, const Visit& visit)
    : races_(races),
      ordering_(races.ordering_),
      access_(access),
      history_(access.region->space == ptx::Space::Shared ? races.shared_ : races.global_),
      shadow_(history_.shadow(*access.region)),
      visit_(visit),
      semantics_(ordering_.semantics(visit)),
      own_(access.kind == AccessKind::Load ? Readers
           : semantics_.is_atomic          ? Updaters
                                           : Writers),
      mark_(history_.mark_of(visit)) {
  shadow_.prepare(access);
  lane_cells_ = access.bytes >> shadow_.cell_shift();
  lane_shift_ = std::countr_zero(lane_cells_);
}

void Races::Step::run() {
  const bool may_be_plain = !semantics_.is_read_only && lane_cells_ == 1U << lane_shift_;
  bool has_looked_closely = false;
  for_each_run(access_, [&](int first, int count) {
    while (count > 0) {
      const unsigned at = (access_.offsets[first] >> shadow_.cell_shift()) % Chunk::cell_count;
      const int some = std::clamp<int>((Chunk::cell_count - at) >> lane_shift_, 1, count);
      if (!may_be_plain || !mark_plainly(first, some)) {
        has_looked_closely = true;
        for (int lane = first; lane < first + some; ++lane) check_lane(lane);
      }
      first += some;
      count -= some;
    }
  });
  races_.checks_ += has_looked_closely ? 1 : 0;
  for (const Fault& fault : found_) races_.log_.add(fault);
}

inline bool Races::Step::mark_plainly(int first, int count) {
  const std::uint32_t cell = access_.offsets[first] >> shadow_.cell_shift();
  const unsigned at = cell % Chunk::cell_count;
  const unsigned cells = count << lane_shift_;
  Chunk& chunk = shadow_.chunk_of(cell);
  const std::uint64_t bits = Chunk::bits_of(at, cells);
  lane_ = first;
  for (int plane = 0; plane < PlaneCount; ++plane) {
    const std::uint64_t marked = chunk.marked[plane] & bits;
    if (marked != 0 && (marked != bits || !is_plainly_before(chunk, plane, at, cells)))
      return false;
  }
  put_marks(chunk, at, first, count);
  return true;
}

inline bool Races::Step::is_plainly_before(const Chunk& chunk, int plane, unsigned at,
                                           unsigned cells) const {
  const Chunk::Page& page = *chunk.pages[plane];
  const Mark mark = page.latest[at];
  const Visit& earlier = history_.visit(mark);
  if (lane_of(mark) != lane_ || !ordering_.is_before_same_lanes(earlier, visit_.warp) ||
      (own_ != Readers && ordering_.semantics(earlier).is_read_only)) {
    return false;
  }
  const Mark* latest = &page.latest[at];
  const std::uint32_t* second = &page.second[at];
  const std::uint32_t second_counts = plane != Writers ? ~0U : 0;
  const unsigned shift = lane_shift_;
  Mark strays = 0;
  for (unsigned i = 0; i < cells; ++i) {
    strays |= (latest[i] ^ (mark + (i >> shift))) | (second[i] & second_counts);
  }
  return strays == 0;
}

inline void Races::Step::put_marks(Chunk& chunk, unsigned at, int first, int count) {
  const unsigned cells = count << lane_shift_;
  Chunk::Page& page = chunk.mark(own_, Chunk::bits_of(at, cells));
  const Mark mark = mark_ + first;
  const unsigned shift = lane_shift_;
  Mark* latest = &page.latest[at];
  for (unsigned i = 0; i < cells; ++i) latest[i] = mark + (i >> shift);
  const std::uint32_t offset = access_.offsets[first];
  if (own_ != Writers) {
    std::fill_n(&page.second[at], cells, 0);
  } else if (shadow_.cell_bytes() == sizeof(std::uint32_t) && cells > 1) {
    std::memcpy(&page.second[at], access_.memory + offset, cells * sizeof(std::uint32_t));
  } else {
    for (unsigned i = 0; i < cells; ++i) {
      page.second[at + i] = value_at(offset + (i << shadow_.cell_shift()));
    }
  }
}

inline std::uint32_t Races::Step::value_at(std::uint32_t offset) const {
  const std::byte* from = access_.memory + offset;
  std::uint32_t word = 0;
  std::uint16_t half = 0;
  switch (shadow_.cell_bytes()) {
    case sizeof word:
      std::memcpy(&word, from, sizeof word);
      return word;
    case sizeof half:
      std::memcpy(&half, from, sizeof half);
      return half;
    default:
      return std::to_integer<std::uint32_t>(*from);
  }
}

inline void Races::Step::check_lane(int lane) {
  lane_ = lane;
  // An access is aligned, so each lane stays within a chunk.
  const std::uint32_t first = access_.offsets[lane] >> shadow_.cell_shift();
  const unsigned at = first % Chunk::cell_count;
  chunk_ = &shadow_.chunk_of(first);
  for (cell_ = at; cell_ < at + lane_cells_; ++cell_) own_ == Writers ? store() : share();
  if (own_ != Writers) return;
  Chunk::Page& page = chunk_->mark(Writers, Chunk::bits_of(at, lane_cells_));
  for (cell_ = at; cell_ < at + lane_cells_; ++cell_) {
    page.latest[cell_] = mark_ + lane;
    page.second[cell_] = value_at(offset_in_hand());
  }
}

inline std::uint32_t Races::Step::offset_in_hand() const {
  return (chunk_->number * Chunk::cell_count + cell_) << shadow_.cell_shift();
}

inline Order Races::Step::order_of(Mark mark) const {
  if (mark == 0) return Order::Before;
  const Visit& earlier = history_.visit(mark);
  if (ordering_.is_beside(earlier, visit_.warp)) {
    return earlier.warp == visit_.warp && lane_of(mark) == lane_ ? Order::Before : Order::Unordered;
  }
  return ordering_.order(earlier, lane_of(mark), visit_.warp, lane_,
                         word_of(*access_.region, offset_in_hand()));
}

bool Races::Step::is_intended(const Visit& other) const {
  const Semantics theirs = ordering_.semantics(other);
  // A compare-and-swap loop starts from a plain load, and tries again if that was stale.
  if (semantics_.is_compare_and_swap && theirs.seeds_swap) return true;
  if (theirs.is_compare_and_swap && semantics_.seeds_swap) return true;
  if (!semantics_.is_strong() || !theirs.is_strong()) return false;
  if (other.block != visit_.block && (semantics_.is_for_block || theirs.is_for_block)) return false;
  if (semantics_.is_atomic || theirs.is_atomic) return true;
  // A volatile flag is set by a store, and waited for in a loop.
  const bool both_store = other.kind == AccessKind::Store && visit_.kind == AccessKind::Store;
  return ordering_.has_fences() && (semantics_.polls || theirs.polls || both_store);
}

inline bool Races::Step::conflicts(Mark mark) const {
  const Order order = order_of(mark);
  return order == Order::StillCopying ||
         (order == Order::Unordered && !is_intended(history_.visit(mark)));
}

inline void Races::Step::check_pair(Plane plane) {
  if (!chunk_->has(plane, cell_)) return;
  for (const Mark mark : {chunk_->latest(plane, cell_), chunk_->second(plane, cell_)}) {
    if (mark == 0) continue;
    if (conflicts(mark)) {
      report(Cause::Race, mark);
    } else if (races_.as_written_ && ordering_.semantics(history_.visit(mark)).is_read_only) {
      // Only an explicit `__ldg()` is such a load in the build as written.
      report(Cause::StaleLoad, mark);
    }
  }
}

inline void Races::Step::share() {
  if (const Mark writer = chunk_->latest(Writers, cell_); writer != 0) {
    const Order order = order_of(writer);
    if (order == Order::BeforeMissedBarrier) {
      report(Cause::StoreMissesBarrier, writer);
    } else if (order == Order::StillCopying) {
      report(Cause::CopyNotAwaited, writer);
    } else if (order == Order::Unordered && conflicts(writer)) {
      if (!has_agreed()) report(Cause::Race, writer);
    } else if (semantics_.is_read_only) {
      report(Cause::StaleLoad, writer);
    }
  }
  if (const Mark updater = semantics_.is_read_only ? chunk_->latest(Updaters, cell_) : 0;
      updater != 0 && order_of(updater) == Order::Before) {
    report(Cause::StaleLoad, updater);
  }
  check_pair(own_ == Readers ? Updaters : Readers);
  if (own_ == Updaters && ordering_.has_block_atomics() &&
      access_.region->space == ptx::Space::Global) {
    check_pair(Updaters);
  }
  // Of two earlier ones that this does not follow, keep the one that is harder to order.
  const Mark latest = chunk_->latest(own_, cell_);
  Mark other = chunk_->second(own_, cell_);
  if (order_of(latest) == Order::Unordered &&
      (order_of(other) != Order::Unordered || distance(other) < distance(latest))) {
    other = latest;
  }
  Chunk::Page& page = chunk_->mark(own_, Chunk::bits_of(cell_, 1));
  page.latest[cell_] = mark_ + lane_;
  page.second[cell_] = other;
}

inline int Races::Step::distance(Mark mark) const {
  const Visit& other = history_.visit(mark);
  return other.block != visit_.block ? 2 : other.warp != visit_.warp ? 1 : 0;
}

bool Races::Step::repeats(Mark writer) const {
  if (has_lane(access_.overwritten, lane_) ||
      (writer - lane_of(writer) == mark_ && has_lane(access_.overwritten, lane_of(writer)))) {
    return false;
  }
  const std::uint32_t offset = access_.offsets[lane_];
  const unsigned at = (offset >> shadow_.cell_shift()) % Chunk::cell_count;
  for (unsigned i = 0; i < lane_cells_; ++i) {
    if (chunk_->latest(Writers, at + i) == writer &&
        chunk_->second(Writers, at + i) != value_at(offset + (i << shadow_.cell_shift()))) {
      return false;
    }
  }
  return true;
}

inline void Races::Step::store() {
  const Mark writer = chunk_->latest(Writers, cell_);
  if (writer != 0 && conflicts(writer)) {
    const bool is_result = is_result_of(races_.launch_.plan(), *access_.region);
    if (is_result && races_.on_overwrite) {
      races_.on_overwrite(offset_in_hand(), shadow_.cell_bytes());
    }
    if (!repeats(writer)) {
      report(Cause::Race, writer);
    } else {
      note_agreement(visit_.warp, lane_);
      if (distance(writer) < 2) note_agreement(history_.visit(writer).warp, lane_of(writer));
      if (is_result) report(Cause::StoredTwice, writer);
    }
  }
  // Those who read after the earlier store get the same value either way.
  if (chunk_->has(Readers, cell_) && (writer == 0 || !repeats(writer))) check_pair(Readers);
  check_pair(Updaters);
}

void Races::Step::note_agreement(int warp, int lane) const {
  races_.agreements_.note({*access_.region, offset_in_hand(), warp, lane},
                          chunk_->second(Writers, cell_));
}

bool Races::Step::has_agreed() const {
  return races_.agreements_.has({*access_.region, offset_in_hand(), visit_.warp, lane_},
                                chunk_->second(Writers, cell_));
}

void Races::Step::report(Cause cause, Mark mark) {
  const Visit& other = history_.visit(mark);
  if (access_.kind != AccessKind::Store) races_.suspects_[visit_.warp] |= 1U << lane_;
  races_.do_blocks_race_ |= cause == Cause::Race && other.block != visit_.block;
  // A race is told from the side of the thread that reads.
  const bool other_reads = other.kind == AccessKind::Load;
  const Place& place = cause == Cause::StoreMissesBarrier ? ordering_.missed_barrier()->place
                       : other_reads                      ? other.instruction->place
                                                          : visit_.instruction->place;
  const bool is_counted = has_lane(std::exchange(counted_, counted_ | 1U << lane_), lane_);
  for (Fault& fault : found_) {
    if (fault.cause != cause || fault.party.place.line != place.line) continue;
    fault.count += is_counted ? 0 : 1;
    return;
  }
  Party one{visit_.instruction->place, races_.block_, visit_.warp * warp_size + lane_, visit_.kind};
  Party two{other.instruction->place, races_.launch_.launch().grid.place_of(other.block),
            other.warp * warp_size + lane_of(mark), other.kind};
  if (other_reads) std::swap(one, two);
  one.place = place;
  found_.push_back({.cause = cause,
                    .party = one,
                    .other = two,
                    .region = access_.region,
                    .offset = offset_in_hand(),
                    .bytes = access_.bytes,
                    .lacks_scope = semantics_.is_atomic && ordering_.semantics(other).is_atomic,
                    .is_advice = cause == Cause::StoredTwice});
}

}  // namespace wg::check
