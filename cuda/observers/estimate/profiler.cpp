#include "observers/estimate/profiler.hpp"

#include <bit>
#include <cmath>

namespace wg {
namespace {

using Delay = CriticalPath::Time;

int active_lanes(LaneMask lanes) {
  return lanes == ~LaneMask{0} ? warp_size : std::popcount(lanes);
}

/// Each further wavefront of one access comes two cycles after the one before.
Delay delay_of(double latency, double wavefronts, bool misses = false) {
  return {static_cast<float>(latency + 2 * (wavefronts - 1)), misses ? 1.0F : 0.0F};
}

}  // namespace

Profiler::Profiler(const PreparedLaunch& launch, const CostedKernel& kernel, const Card& card,
                   std::span<const ptx::CutLoop> loops, std::int64_t block_budget,
                   std::stop_source halt)
    : launch_(launch),
      kernel_(kernel),
      card_(card),
      loops_(loops),
      block_budget_(block_budget),
      halt_(std::move(halt)),
      has_local_memory_(launch.plan().signature(launch.pass()).resources.local_bytes > 0),
      visits_(kernel.instructions.size()),
      demands_(kernel.instructions.size()),
      skipped_trips_(loops.size()),
      path_(kernel, card.rates,
            static_cast<int>(divide_up(launch.launch().block.count(), warp_size)), demands_),
      memory_(card.rates) {}

void Profiler::on_block_start(Index3 /*block*/) {
  work_limit_ = work_ + block_budget_;
  block_lengths_.push_back(0);
  path_.start_block();
  memory_.start_block();
}

void Profiler::on_stretch(const Stretch& stretch) {
  if (work_ > work_limit_) {
    is_partial_ = true;
    halt_.request_stop();
    return;
  }
  work_ += std::ssize(stretch.instructions) + 2;
  path_.start_stretch(stretch.warp, stretch.instructions);
  const int lanes = active_lanes(stretch.lanes);
  float issued = 0;
  for (const ptx::Instruction& instruction : stretch.instructions) {
    Visits& visits = visits_[instruction.id];
    ++visits.warps;
    visits.lanes += lanes;
    issued += kernel_.instructions[instruction.id].cost.issued;
  }
  block_lengths_.back() += issued;
}

void Profiler::on_branch(const Branch& branch) {
  if (branch.jumping != branch.lanes || halt_.stop_requested()) return;
  const int id = branch.instruction->id;
  for (int skipped = 1; skipped <= kernel_.instructions[id].cost.predicated; ++skipped) {
    ++visits_[id + skipped].predicated_off;
  }
}

void Profiler::on_access(const Access& access) {
  const int id = access.instruction->id;
  if (halt_.stop_requested()) return;
  if (kernel_.instructions[id].instruction == nullptr) return note_cut(access);
  work_ += 6;
  const ptx::Space space = access.region->space;
  path_.set_delay(id, space == ptx::Space::Global   ? reach_global(access, demands_[id])
                      : space == ptx::Space::Shared ? reach_shared(access, demands_[id])
                                                    : reach_private(access, demands_[id]));
}

/// A small table that every block reads is fetched once for each SM.
bool Profiler::stays_in_l1(const Region& region) const {
  return region.bytes <= card_.shared_bytes_an_sm / 4;
}

Delay Profiler::reach_global(const Access& access, Demand& demand) {
  visits_[access.instruction->id].region = access.region;
  demand.requested_bytes += active_lanes(access.lanes) * access.bytes;
  const double distinct_before = demand.distinct_bytes;
  const auto [lines, is_new] =
      memory_.follow(access, kernel_.instructions[access.instruction->id], demand);
  work_ += 4 + 2 * lines + static_cast<std::int64_t>(demand.distinct_bytes - distinct_before) / 8;

  // L1 has the banks of shared memory, and looks up four lines in a cycle.
  const Cost banks =
      costs_.cost(RequestKind::SharedLoad, access.lanes, access.bytes,
                  LaneOffsets(access.offsets, warp_size), access.lowest, access.highest);
  const int wavefronts = std::max(banks.actual, divide_up(lines, 4));
  demand.wavefronts += wavefronts;
  demand.extra_wavefronts += wavefronts - banks.least;
  const bool is_loaded_before = access.kind == AccessKind::Load && stays_in_l1(*access.region) &&
                                launch_.launch().grid.count() > 16 * std::int64_t{card_.sms};
  const bool misses = is_new && !is_loaded_before;
  return delay_of(misses ? card_.rates.l2_latency : card_.rates.l1_latency, wavefronts, misses);
}

Delay Profiler::reach_shared(const Access& access, Demand& demand) {
  const CostedInstruction& step = kernel_.instructions[access.instruction->id];
  const ptx::AccessForm form = step.form;
  const bool is_atomic = access.kind == AccessKind::Atomic;
  const RequestKind kind = access.kind == AccessKind::Load ? RequestKind::SharedLoad
                           : is_atomic && !form.is_pooled && !step.is_combined
                               ? RequestKind::SharedAtomic
                               : RequestKind::SharedStore;
  if (form.requests == 0) return delay_of(card_.rates.shared_latency, 1);
  const Cost cost = costs_.cost(kind, access.lanes, form.bytes != 0 ? form.bytes : access.bytes,
                                LaneOffsets(access.offsets, warp_size), access.lowest,
                                access.highest, access.region->start);
  // There is no unit for atomics on reals here: they load, and then compare and swap.
  const int requests = step.is_real_atomic ? 3 : form.requests;
  const int wavefronts = requests * cost.actual;
  (is_atomic ? demand.shared_atomics : demand.wavefronts) += wavefronts;
  demand.shared_wavefronts += wavefronts;
  demand.extra_wavefronts += wavefronts - requests * cost.least;
  return delay_of(card_.rates.shared_latency, wavefronts);
}

Delay Profiler::reach_private(const Access& access, Demand& demand) {
  if (kernel_.instructions[access.instruction->id].cost.issued < 1) return {};
  std::array<std::uint32_t, warp_size> offsets{};
  std::copy_n(access.offsets, warp_size, offsets.begin());
  int addresses = 1;
  if (access.lowest != access.highest) {
    std::ranges::sort(offsets);
    addresses = static_cast<int>(std::ranges::unique(offsets).begin() - offsets.begin());
    work_ += 10;
  }
  if (access.region->space == ptx::Space::Constant) {
    demand.constant_loads += addresses;
  } else if (has_local_memory_) {
    demand.wavefronts += addresses * divide_up(access.bytes, bank_bytes);
  } else {
    return {};  // ptxas has moved it into registers
  }
  return delay_of(card_.rates.shared_latency, addresses);
}

void Profiler::note_cut(const Access& report) {
  const auto loop = std::ranges::find(loops_, report.instruction->id, &ptx::CutLoop::report);
  if (const auto trips = ptx::trips_left({report.memory + report.lowest, report.bytes})) {
    skipped_trips_[loop - loops_.begin()] += *trips;
  } else {
    is_partial_ = true;
  }
}

Demand Profiler::demand_of(int id) const {
  using Kind = CostedInstruction::Kind;
  const CostedInstruction& step = kernel_.instructions[id];
  const auto warps = static_cast<double>(visits_[id].warps);
  const auto lanes = static_cast<double>(visits_[id].lanes);
  const double issues = warps + static_cast<double>(visits_[id].predicated_off);
  Demand demand = demands_[id];
  demand.issued = issues * step.cost.issued;
  demand.floats = issues * step.cost.floats;
  demand.integers = issues * step.cost.integer;
  demand.multiplies = issues * step.cost.multiplies;
  demand.doubles = issues * step.cost.doubles;
  demand.special = issues * step.cost.special;
  demand.idle_issued = demand.issued - lanes / warp_size * step.cost.issued;
  demand.flops = lanes * step.cost.flops;
  if (step.kind == Kind::Shuffle) demand.shuffles = warps;
  if (step.kind == Kind::Barrier) demand.barriers = warps;
  if (step.kind == Kind::Load || step.kind == Kind::Store)
    demand.wavefronts += (issues - warps) * step.form.requests;
  // An SM's texture units serve four lanes in a cycle, whether or not they filter.
  if (step.instruction->opcode == "tex" || step.instruction->opcode == "tld4")
    demand.wavefronts = std::max(demand.wavefronts, warps * warp_size / 4);
  return demand;
}

std::map<Place, Demand> Profiler::lines(std::int64_t block_count,
                                        std::map<int, RegionTraffic>& traffic) const {
  const auto blocks = static_cast<double>(block_count);
  std::vector<double> scales(demands_.size(), 1 / static_cast<double>(block_lengths_.size()));
  for (std::size_t loop = 0; loop < loops_.size(); ++loop) {
    const auto trips = static_cast<double>(visits_[loops_[loop].exit].warps);
    if (trips == 0) continue;
    for (const int id : loops_[loop].instructions) scales[id] *= 1 + skipped_trips_[loop] / trips;
  }
  const auto moved = [&](int id) -> double& {
    RegionTraffic& entry = traffic[visits_[id].region->id];
    entry.region = visits_[id].region;
    return demands_[id].load_lines > 0 ? entry.loaded_bytes : entry.stored_bytes;
  };
  for (int id = 0; id < std::ssize(demands_); ++id) {
    if (visits_[id].region == nullptr) continue;
    const Demand& demand = demands_[id];
    moved(id) += demand.distinct_bytes * scales[id] * blocks;
    if (demand.store_lines > 0)
      traffic[visits_[id].region->id].filled_bytes += demand.requested_bytes * scales[id] * blocks;
  }

  const double crowding = memory_.atomic_crowding(block_count);
  std::map<Place, Demand> lines;
  for (int id = 0; id < std::ssize(demands_); ++id) {
    const ptx::Instruction* instruction = kernel_.instructions[id].instruction;
    if (instruction == nullptr || visits_[id].warps + visits_[id].predicated_off == 0) continue;
    Demand demand = demand_of(id);
    demand.queued_atomic_ns *= crowding;
    if (const Region* region = visits_[id].region) {
      // What several SMs want comes from DRAM once.
      const double once = std::min(1.0, static_cast<double>(region->bytes) / moved(id));
      demand.distinct_bytes *= once;
      if (demand.load_lines > 0) demand.distinct_loaded_bytes = demand.distinct_bytes;
      // A sector that is never filled must first be read.
      if (traffic[region->id].filled_bytes < 0.8 * once * moved(id) && demand.load_lines == 0 &&
          traffic[region->id].loaded_bytes == 0)
        demand.distinct_bytes *= 2;
      const double fetched = stays_in_l1(*region) ? std::min(1.0, once * card_.sms) : 1;
      demand.load_lines *= fetched;
      demand.load_sectors *= fetched;
    }
    lines[{instruction->place.file, instruction->place.line}].add(demand, scales[id]);
  }
  return lines;
}

}  // namespace wg
