#include "observers/check/races.hpp"

#include <cstring>

#include "observers/check/race_step.hpp"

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

Races::Races(const PreparedLaunch& launch, const ptx::WrittenMemory& written,
             const Ordering& ordering, Suspects& suspects, FaultLog& log)
    : launch_(launch),
      ordering_(ordering),
      suspects_(suspects),
      log_(log),
      as_written_(launch.plan().program(launch.pass()).as_written),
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

void Races::on_block_end() {
  if (!overlap_) {
    // Once blocks are known to race, a history of all their memory is not worth its room.
    if (do_blocks_race_ && global_.bytes_taken() > most_history_bytes_ / 2) global_.forget();
    return;
  }
  for (Shadow& shadow : global_.shadows()) {
    if (shadow.is_empty()) continue;
    const auto added = overlap_->add(shadow, ordering_.has_block_atomics());
    GlobalArray& array = global_arrays_[shadow.region()];
    if (screening_ == nullptr || array.use != Use::Unknown) continue;
    const bool is_plain = !added.mixes_planes && added.written_bytes == array.stored_bytes;
    array.use = is_plain ? Use::Plain : Use::Mixed;
  }
  global_.forget();
  for (SharedArray& array : shared_arrays_) {
    if (screening_ != nullptr && array.is_reached && array.use == Use::Unknown) {
      array.use = Use::Plain;
    }
  }
}

void Races::on_release() {
  agreements_.clear();
  if (ordering_.missed_barrier() == nullptr && !ordering_.has_pending_copies()) forget_shared();
}

void Races::on_block_pause() {
  paused_.put(block_, std::exchange(shared_, {}), shared_arrays_, agreements_, checks_);
  if (overlap_) paused_globals_.put(block_, std::exchange(global_, {}));
}

void Races::on_block_resume(Index3 block) {
  paused_.take(block_ = block, shared_, shared_arrays_, agreements_, checks_);
  if (overlap_) paused_globals_.take(block, global_);
}

void Races::forget_shared() {
  shared_.forget();
  for (SharedArray& array : shared_arrays_) {
    array.is_marked = false;
    array.only_kind.reset();
    array.count = 0;
    array.offsets.clear();
  }
}

void Races::on_access(const Access& access) {
  if (checks_ >= most_checks_) {
    has_left_out_ = true;
    return;
  }
  access.region->space == ptx::Space::Shared ? on_shared_access(access) : on_global_access(access);
}

inline void Races::on_global_access(const Access& access) {
  GlobalArray& array = global_arrays_[*access.region];
  const bool loads = access.kind == AccessKind::Load;
  if (!loads || !array.is_written) array.is_written = !loads || may_write(*access.region);
  if (!*array.is_written) return;
  if (screening_ == nullptr || array.use == Use::Mixed) return mark_global(access);
  const bool updates = ordering_.semantics(access).is_atomic && !ordering_.has_block_atomics();
  const Plane plane = loads ? Readers : updates ? Updaters : Writers;
  if (array.use == Use::Plain) {
    if (!overlap_->try_to_add(access, plane)) screening_->give_up();
    return;
  }
  if (plane == Writers) array.stored_bytes += std::int64_t{access.bytes} * lanes_in(access.lanes);
  mark_global(access);
}

inline void Races::on_shared_access(const Access& access) {
  SharedArray& array = shared_arrays_[*access.region];
  if (array.is_marked) return mark(access);
  array.is_reached = true;
  const bool may_share = access.kind == AccessKind::Load || (access.kind == AccessKind::Atomic &&
                                                             ordering_.semantics(access).is_atomic);
  if (may_share && array.only_kind.value_or(access.kind) == access.kind) {
    array.only_kind = access.kind;
    if (array.use == Use::Plain) return;
    if (array.count < most_put_off) return put_off(access, array);
  } else if (array.only_kind) {
    if (array.use == Use::Plain) screening_->give_up();
    array.use = Use::Mixed;
  }
  mark_put_off(*access.region, array);
  mark(access);
}

std::uint32_t Races::quiet_bytes(const Region& region) {
  if (region.space != ptx::Space::Shared) {
    return global_arrays_[region].is_written == false ? all_bytes_quiet : 0;
  }
  const SharedArray& array = shared_arrays_[region];
  return array.use == Use::Plain && array.only_kind == AccessKind::Load ? all_bytes_quiet : 0;
}

void Races::mark_global(const Access& access) {
  constexpr unsigned marks_between_looks = 256;
  if (++global_marks_ % marks_between_looks == 0 && global_.bytes_taken() > most_history_bytes_) {
    on_long_history_();
  }
  if (slice_.count == 1) return mark(access);
  Access part = access;
  for_each_lane(access.lanes, [&](int lane) {
    if (!slice_.holds(access.offsets[lane])) part.lanes &= ~(1U << lane);
  });
  if (part.lanes != 0) mark(part);
}

void Races::mark(const Access& access) {
  Step(*this, access, ordering_.visit_of(access)).run();
}

inline void Races::put_off(const Access& access, SharedArray& array) {
  if (array.count == array.put_off.size()) array.put_off.resize(2 * array.count + warp_size);
  PutOff& earlier = array.put_off[array.count++];
  earlier.visit = ordering_.visit_of(access);
  earlier.lanes = access.lanes;
  earlier.bytes = access.bytes;
  earlier.step = access.step;
  if (earlier.has_pattern()) {
    for (int g = 0; g < group_count; ++g) earlier.starts[g] = access.offsets[g * group_size];
  } else {
    array.offsets.insert(array.offsets.end(), access.offsets, access.offsets + warp_size);
  }
}

void Races::mark_put_off(const Region& region, SharedArray& array) {
  const std::uint32_t* listed = array.offsets.data();
  std::array<std::uint32_t, warp_size> offsets{};
  for (const PutOff& earlier : std::span(array.put_off).first(array.count)) {
    for (int g = 0; earlier.has_pattern() && g < group_count; ++g) {
      for (int i = 0; i < group_size; ++i) {
        offsets[g * group_size + i] = earlier.starts[g] + i * *earlier.step;
      }
    }
    const Access access{.instruction = earlier.visit.instruction,
                        .region = &region,
                        .kind = earlier.visit.kind,
                        .warp = earlier.visit.warp,
                        .lanes = earlier.lanes,
                        .bytes = earlier.bytes,
                        .offsets = earlier.has_pattern()
                                       ? offsets.data()
                                       : std::exchange(listed, listed + warp_size),
                        .step = earlier.step};
    Step(*this, access, earlier.visit).run();
  }
  array.count = 0;
  array.offsets.clear();
  array.is_marked = true;
}

}  // namespace wg::check
