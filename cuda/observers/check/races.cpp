#include "observers/check/races.hpp"

#include <cstring>

namespace wg::check {
namespace {

constexpr std::size_t most_put_off = 4096;

/// The allocations that a launch may change through its arguments and its variables' names.
std::vector<const Allocation*> written_allocations(const PreparedLaunch& launch,
                                                   const ptx::WrittenMemory& written) {
  std::vector<const Allocation*> allocations;
  for (const int parameter : written.parameters) {
    const std::span<const std::byte> bytes = launch.argument(parameter);
    for (std::size_t at = 0; at + sizeof(std::uint64_t) <= bytes.size();
         at += sizeof(std::uint64_t)) {
      std::uint64_t pointer = 0;
      std::memcpy(&pointer, &bytes[at], sizeof pointer);
      allocations.push_back(launch.memory().find(pointer));
    }
  }
  const ProgramPtr& program = launch.plan().programs[launch.launch().program];
  for (const int variable : written.variables) {
    allocations.push_back(launch.memory().variable(program, variable));
  }
  return allocations;
}

}  // namespace

/// Checks one access of a warp against the history, and adds it.
class Races::Step {
 public:
  Step(Races& races, const Access& access, const Visit& visit)
      : races_(races),
        ordering_(races.ordering_),
        access_(access),
        history_(access.region->space == ptx::Space::Shared ? races.shared_ : races.global_),
        shadow_(history_.shadow(*access.region)),
        visit_(visit),
        semantics_(ordering_.semantics(visit)),
        may_lack_scope_(ordering_.has_block_atomics() &&
                        access.region->space == ptx::Space::Global),
        mark_(history_.mark_of(visit)) {}

  void run() {
    ++races_.checks_;
    const bool loads = access_.kind == AccessKind::Load;
    const Plane own = loads ? Reader : semantics_.is_atomic ? Updater : Writer;
    shadow_.cover(access_);
    shadow_.open(own);
    if (own != Writer) shadow_.open(own + 1);
    for (int plane = 0; plane < PlaneCount; ++plane) {
      if (Mark* marks = shadow_.find(plane)) planes_[plane_count_++] = marks;
    }
    for_each_lane(access_.lanes, [&](int lane) {
      lane_ = lane;
      at_ = access_.offsets[lane];
      bytes_ = has_one_past() ? access_.bytes : 1;
      for (const std::uint32_t end = at_ + access_.bytes; at_ < end; at_ += bytes_) {
        own == Writer ? store() : share(own);
      }
    });
    for (const Fault& fault : found_) races_.log_.add(fault);
  }

 private:
  /// Whether all of the lane's bytes have the same marks, so that the first can stand for them.
  bool has_one_past() const {
    Mark differences = 0;
    for (int plane = 0; plane < plane_count_; ++plane) {
      const Mark* marks = planes_[plane] + at_;
      for (unsigned i = 1; i < access_.bytes; ++i) differences |= marks[i] ^ marks[0];
    }
    return differences == 0;
  }

  /// 0 where it has none that still counts.
  Mark mark_in(int plane) const {
    const Mark* marks = shadow_.find(plane);
    return marks != nullptr && history_.knows(marks[at_]) ? marks[at_] : 0;
  }
  void put(int plane, Mark mark) const { std::fill_n(shadow_.find(plane) + at_, bytes_, mark); }

  Order order_of(Mark mark) const {
    if (mark == 0) return Order::Before;
    return ordering_.order(history_.visit(mark), lane_of(mark), visit_.warp, lane_);
  }

  /// Whether two accesses are meant to be made at the same time.
  bool is_intended(const Visit& other) const {
    const Semantics theirs = ordering_.semantics(other);
    // A compare-and-swap loop starts from a plain load, and tries again if that was stale.
    if (semantics_.is_compare_and_swap && theirs.seeds_swap) return true;
    if (theirs.is_compare_and_swap && semantics_.seeds_swap) return true;
    if (!semantics_.is_strong() || !theirs.is_strong()) return false;
    if (other.block != visit_.block && (semantics_.is_for_block || theirs.is_for_block))
      return false;
    if (semantics_.is_atomic || theirs.is_atomic) return true;
    // A volatile flag is set by a store, and waited for in a loop.
    const bool both_store = other.kind == AccessKind::Store && visit_.kind == AccessKind::Store;
    return ordering_.has_fences() && (semantics_.polls || theirs.polls || both_store);
  }

  bool conflicts(Mark mark) const {
    const Order order = order_of(mark);
    return order == Order::StillCopying ||
           (order == Order::Unordered && !is_intended(history_.visit(mark)));
  }

  void check_pair(Plane plane) {
    for (const Mark mark : {mark_in(plane), mark_in(plane + 1)}) {
      if (mark != 0 && conflicts(mark)) report(Cause::Race, mark);
    }
  }

  /// A load or an atomic, of which many may be unordered.
  void share(Plane own) {
    if (const Mark writer = mark_in(Writer); writer != 0) {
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
    if (const Mark updater = semantics_.is_read_only ? mark_in(Updater) : 0;
        updater != 0 && order_of(updater) == Order::Before) {
      report(Cause::StaleLoad, updater);
    }
    check_pair(own == Reader ? Updater : Reader);
    if (own == Updater && may_lack_scope_) check_pair(Updater);
    // Of two earlier ones that this does not follow, keep the one that is harder to order.
    const Mark latest = mark_in(own);
    if (order_of(latest) == Order::Unordered) {
      const Mark other = mark_in(own + 1);
      if (order_of(other) != Order::Unordered || distance(other) < distance(latest)) {
        put(own + 1, latest);
      }
    }
    put(own, mark_ + lane_);
  }

  int distance(Mark mark) const {
    const Visit& other = history_.visit(mark);
    return other.block != visit_.block ? 2 : other.warp != visit_.warp ? 1 : 0;
  }

  void store() {
    const Mark writer = mark_in(Writer);
    std::byte* value = shadow_.values() + at_;
    const bool repeats =
        writer != 0 && !has_lane(access_.overwritten, lane_) &&
        !(writer - lane_of(writer) == mark_ && has_lane(access_.overwritten, lane_of(writer))) &&
        std::memcmp(value, access_.memory + at_, bytes_) == 0;
    if (writer != 0 && conflicts(writer)) {
      const bool is_result = is_result_of(races_.launch_.plan(), *access_.region);
      if (is_result && races_.on_overwrite) races_.on_overwrite(at_, bytes_);
      if (!repeats) {
        report(Cause::Race, writer);
      } else {
        note_agreement(visit_.warp, lane_);
        if (distance(writer) < 2) note_agreement(history_.visit(writer).warp, lane_of(writer));
        if (is_result) report(Cause::StoredTwice, writer);
      }
    }
    // Those who read after the earlier store get the same value either way.
    if (!repeats) check_pair(Reader);
    check_pair(Updater);
    put(Writer, mark_ + lane_);
    std::memcpy(value, access_.memory + at_, bytes_);
  }

  std::uint64_t key(int warp) const {
    return (static_cast<std::uint64_t>(access_.region->id) * warp_size + warp) << 32 | at_;
  }

  std::uint64_t value_here() const {
    std::uint64_t value = 0;
    std::memcpy(&value, shadow_.values() + at_, std::min<std::size_t>(bytes_, sizeof value));
    return value;
  }

  void note_agreement(int warp, int lane) const {
    Agreement& agreement = races_.agreements_[key(warp)];
    if (agreement.value != value_here()) agreement = {value_here()};
    agreement.lanes |= 1U << lane;
  }

  /// Whether this lane has itself stored the value that it reads.
  bool has_agreed() const {
    const auto found = races_.agreements_.find(key(visit_.warp));
    return found != races_.agreements_.end() && found->second.value == value_here() &&
           has_lane(found->second.lanes, lane_);
  }

  void report(Cause cause, Mark mark) {
    const Visit& other = history_.visit(mark);
    if (access_.kind != AccessKind::Store) races_.suspects_[visit_.warp] |= 1U << lane_;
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
    Party one{visit_.instruction->place, races_.block_, visit_.warp * warp_size + lane_,
              visit_.kind};
    Party two{other.instruction->place, races_.launch_.launch().grid.place_of(other.block),
              other.warp * warp_size + lane_of(mark), other.kind};
    if (other_reads) std::swap(one, two);
    one.place = place;
    const Semantics theirs = ordering_.semantics(other);
    const bool lacks_scope = semantics_.is_atomic && theirs.is_atomic;
    found_.push_back({.cause = cause,
                      .party = one,
                      .other = two,
                      .region = access_.region,
                      .offset = at_,
                      .bytes = access_.bytes,
                      .lacks_scope = lacks_scope,
                      .is_advice = cause == Cause::StoredTwice});
  }

  Races& races_;
  const Ordering& ordering_;
  const Access& access_;
  History& history_;
  Shadow& shadow_;
  const Visit visit_;
  const Semantics semantics_;
  const bool may_lack_scope_;
  const Mark mark_;
  std::array<const Mark*, PlaneCount> planes_{};
  int plane_count_ = 0;

  int lane_ = 0;  ///< this and the next two: the bytes in hand
  std::uint32_t at_ = 0;
  unsigned bytes_ = 0;
  std::vector<Fault> found_;
  LaneMask counted_ = 0;
};

Races::Races(const PreparedLaunch& launch, const ptx::WrittenMemory& written,
             const Ordering& ordering, Suspects& suspects, FaultLog& log)
    : launch_(launch),
      ordering_(ordering),
      suspects_(suspects),
      log_(log),
      may_write_anything_(written.may_be_anything),
      written_allocations_(written_allocations(launch, written)) {}

bool Races::may_write(const Region& region) const {
  // The planner has looked at the optimised build, whose pointers are easier to follow.
  const Plan& plan = launch_.plan();
  if (region.buffer >= 0 && region.buffer < std::ssize(plan.buffers) && plan.passes() == 1 &&
      !plan.buffers[region.buffer].is_written) {
    return false;
  }
  return may_write_anything_ ||
         std::ranges::find(written_allocations_, region.allocation) != written_allocations_.end();
}

void Races::on_block_start(Index3 block) {
  block_ = block;
  checks_ = 0;
  agreements_.clear();
  forget_shared();
}

void Races::on_release() {
  if (!agreements_.empty()) agreements_.clear();
  if (ordering_.missed_barrier() == nullptr && !ordering_.has_pending_copies()) forget_shared();
}

void Races::on_block_pause() {
  paused_.put(block_, std::exchange(shared_, {}), shared_arrays_, agreements_, checks_);
}

void Races::on_block_resume(Index3 block) {
  paused_.take(block_ = block, shared_, shared_arrays_, agreements_, checks_);
}

void Races::forget_shared() {
  shared_.forget();
  for (SharedArray& array : shared_arrays_) {
    array.is_written = false;
    array.put_off.clear();
  }
}

void Races::on_access(const Access& access) {
  if (checks_ >= most_checks_) {
    has_left_out_ = true;
    return;
  }
  const Region& region = *access.region;
  const bool loads = access.kind == AccessKind::Load;
  if (region.space != ptx::Space::Shared) {
    std::optional<bool>& is_written = is_written_[region];
    if (!loads || !is_written) is_written = !loads || may_write(region);
    if (!*is_written) return;
  } else if (SharedArray& array = shared_arrays_[region]; !array.is_written) {
    if (loads && array.put_off.size() < most_put_off) {
      PutOff& load = array.put_off.emplace_back(access, ordering_.visit_of(access));
      std::copy_n(access.offsets, warp_size, load.offsets.begin());
      return;
    }
    mark_put_off(array);
  }
  Step(*this, access, ordering_.visit_of(access)).run();
}

void Races::mark_put_off(SharedArray& array) {
  for (PutOff& load : array.put_off) {
    load.access.offsets = load.offsets.data();
    Step(*this, load.access, load.visit).run();
  }
  array.put_off.clear();
  array.is_written = true;
}

}  // namespace wg::check
