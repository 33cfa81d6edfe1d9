#include "observers/check/races.hpp"

#include <cstring>

#include "observers/check/race_step.hpp"

namespace wg::check {
namespace {

constexpr std::size_t most_put_off = 4096;
constexpr std::size_t most_chunks_after_a_race = 8192;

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

void Races::limit_history() {
  const auto is_between_blocks = [](const Fault& fault) {
    return fault.cause == Cause::Race && fault.party.block != fault.other.block;
  };
  if (std::ranges::none_of(log_.faults(), is_between_blocks)) return;
  std::size_t chunks = 0;
  for (const Shadow& shadow : global_.shadows()) chunks += shadow.chunks().size();
  if (chunks > most_chunks_after_a_race) global_.forget();
}

void Races::on_block_end() {
  if (!overlap_) return limit_history();
  for (const Shadow& shadow : global_.shadows()) {
    if (!shadow.chunks().empty()) overlap_->add(shadow, ordering_.has_block_atomics());
  }
  global_.forget();
}

void Races::on_release() {
  if (!agreements_.empty()) agreements_.clear();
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
    array.is_written = false;
    array.count = 0;
    array.offsets.clear();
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
    if (loads && array.count < most_put_off) return put_off(access, array);
    mark_put_off(region, array);
  }
  mark(access);
}

void Races::mark(const Access& access) {
  Step(*this, access, ordering_.visit_of(access)).run();
}

inline void Races::put_off(const Access& access, SharedArray& array) {
  if (array.count == array.put_off.size()) array.put_off.resize(2 * array.count + warp_size);
  PutOff& load = array.put_off[array.count++];
  load.visit = ordering_.visit_of(access);
  load.lanes = access.lanes;
  load.bytes = access.bytes;
  load.step = access.step;
  if (load.has_pattern()) {
    for (int g = 0; g < group_count; ++g) load.starts[g] = access.offsets[g * group_size];
  } else {
    array.offsets.insert(array.offsets.end(), access.offsets, access.offsets + warp_size);
  }
}

void Races::mark_put_off(const Region& region, SharedArray& array) {
  const std::uint32_t* listed = array.offsets.data();
  std::array<std::uint32_t, warp_size> offsets{};
  for (const PutOff& load : std::span(array.put_off).first(array.count)) {
    for (int g = 0; load.has_pattern() && g < group_count; ++g) {
      for (int i = 0; i < group_size; ++i) {
        offsets[g * group_size + i] = load.starts[g] + i * *load.step;
      }
    }
    const Access access{
        .instruction = load.visit.instruction,
        .region = &region,
        .warp = load.visit.warp,
        .lanes = load.lanes,
        .bytes = load.bytes,
        .offsets = load.has_pattern() ? offsets.data() : std::exchange(listed, listed + warp_size),
        .step = load.step};
    Step(*this, access, load.visit).run();
  }
  array.count = 0;
  array.offsets.clear();
  array.is_written = true;
}

}  // namespace wg::check
