#include "course/program_meter.hpp"

#include <bit>

#include "course/supplied_files.hpp"
#include "files/recovery.hpp"
#include "model/card_memory.hpp"
#include "model/cards.hpp"

namespace wg {
namespace {

constexpr std::size_t most_output_file_bytes = std::size_t{256} << 20;

std::int64_t bytes_in(const runtime::ByteRanges& ranges) {
  std::int64_t bytes = 0;
  for (const auto& [begin, end] : ranges) bytes += end - begin;
  return bytes;
}

}  // namespace

void OutputKeeper::at_end(const std::filesystem::path& folder, double device_ms) {
  time_ms = device_ms;
  // The program may have made a link of that name, to a file that it cannot read itself.
  if (!name_.empty() && is_file_below(folder / name_, folder))
    file = file_bytes(folder / name_, most_output_file_bytes);
}

/// A launch only copies if it stores the values that it loads, each at the same offset.
class ProgramMeter::CopyDetector final : public Observer {
 public:
  unsigned wants() const override { return Accesses; }
  void on_print(std::string_view text) override { printed_bytes += std::ssize(text); }
  void on_access(const Access& access) override {
    if (access.region->space != ptx::Space::Global) return;
    for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t offset = access.offsets[std::countr_zero(lanes)];
      const std::string_view value(reinterpret_cast<const char*>(access.memory + offset),
                                   access.bytes);
      const std::uint64_t mark =
          (std::hash<std::string_view>()(value) | 1) * (2 * std::uint64_t{offset} + 1);
      balance += access.kind == AccessKind::Load ? mark : -mark;
    }
  }

  std::uint64_t balance = 0;  ///< of the loads' marks, less those of the stores
  std::int64_t printed_bytes = 0;
};

ProgramMeter::ProgramMeter(const Case& each)
    : OutputKeeper(each), counts_sites_(!each.budgets.empty()) {}

ProgramMeter::~ProgramMeter() = default;

std::vector<Observer*> ProgramMeter::before_launch(const PreparedLaunch& launch) {
  const ProgramPtr& program = launch.plan().programs.front();
  const auto is_same_kernel = [&](const Launch& known) {
    return known.kernel == launch.launch().kernel && kernels.programs[known.program] == program;
  };
  pass_ = static_cast<int>(std::ranges::find_if(kernels.launches, is_same_kernel) -
                           kernels.launches.begin());
  if (pass_ == kernels.passes()) {
    kernels.programs.push_back(program);
    kernels.launches.push_back({.program = pass_, .kernel = launch.launch().kernel});
    counts_.emplace_back();
  }
  work_counter_ = work_counter(launch.launch(), pass_, work);
  detector_ = std::make_unique<CopyDetector>();
  std::vector<Observer*> observers{work_counter_.get(), detector_.get()};
  if (counts_sites_) observers.push_back(&counter_.emplace(launch));
  return observers;
}

void ProgramMeter::after_launch() {
  if (counter_) counts_[pass_] += counter_->counts();
  counter_.reset();
  printed_bytes += detector_->printed_bytes;
  has_only_copied_ = detector_->balance == 0;
}

void ProgramMeter::after_kernel(const runtime::Footprint& footprint) {
  ++kernel_count;
  TouchedBytes own;
  for (const auto& [allocation, kind, ranges] : footprint) {
    const std::int64_t bytes = bytes_in(ranges);
    (kind == AccessKind::Load ? own.read_bytes : own.written_bytes) += bytes;
    const MemoryKind memory = allocation->kind;
    writes_registered_memory |= memory == MemoryKind::Registered && kind != AccessKind::Load;
    if (memory == MemoryKind::Pinned || memory == MemoryKind::Registered) crossing_bytes_ += bytes;
    if (memory != MemoryKind::Managed) continue;
    runtime::ByteRanges& moved = migrated_[allocation->serial];
    crossing_bytes_ -= bytes_in(moved);
    moved = runtime::united(moved, ranges);
    crossing_bytes_ += bytes_in(moved);
  }
  const auto add_to = [&](TouchedBytes& sum) {
    sum = {sum.read_bytes + own.read_bytes, sum.written_bytes + own.written_bytes};
  };
  add_to(all);
  if (!std::exchange(has_only_copied_, false)) add_to(computing);
  largest = {std::max(largest.read_bytes, own.read_bytes),
             std::max(largest.written_bytes, own.written_bytes)};
}

Spending ProgramMeter::spending_of(const Budget& budget, const ProgramRun& run) const {
  const auto crossing = static_cast<double>(crossing_bytes_);
  if (budget.measure == Measure::CopiedBytes)
    return {budget, static_cast<double>(run.copied_bytes) + crossing};
  if (budget.measure == Measure::EstimatedTime) {
    // Bytes that reach a kernel with no copy come no faster than a pinned copy would bring them.
    return {budget,
            time_ms + (crossing > 0 ? bus_copy_ms(known_cards().front(), crossing, true) : 0)};
  }
  return wg::spending_of(budget, counts_, work);
}

void ResultSpoiler::after_kernel(const runtime::Footprint& footprint) {
  if (--kernels_left_ < 0) stop_.request_stop();
  for (const auto& [allocation, kind, ranges] : footprint) {
    if (kind == AccessKind::Load) continue;
    for (const auto& [begin, end] : ranges)
      std::ranges::fill(allocation->bytes.subspan(begin, end - begin), std::byte{filling_});
  }
}

}  // namespace wg
