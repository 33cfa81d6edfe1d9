#include "runtime/device/footprint.hpp"

#include <bit>

#include "runtime/device/allocations.hpp"

namespace wg::runtime {

void FootprintRecorder::ByteSet::add(std::uint32_t begin, std::uint32_t count) {
  while (count > 0) {
    const std::size_t word = begin / 64;
    if (word / chunk_words >= chunks_.size()) chunks_.resize(word / chunk_words + 1);
    auto& chunk = chunks_[word / chunk_words];
    if (!chunk) chunk = std::make_unique<std::array<std::uint64_t, chunk_words>>();
    const std::uint32_t bits = std::min(count, 64 - begin % 64);
    (*chunk)[word % chunk_words] |= ~std::uint64_t{0} >> (64 - bits) << begin % 64;
    begin += bits;
    count -= bits;
  }
}

ByteRanges FootprintRecorder::ByteSet::ranges() const {
  ByteRanges found;
  for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    for (std::size_t word = 0; chunks_[chunk] && word < chunk_words; ++word) {
      const auto start = static_cast<std::uint32_t>((chunk * chunk_words + word) * 64);
      for (std::uint64_t bits = (*chunks_[chunk])[word]; bits != 0;) {
        const int first = std::countr_zero(bits);
        const int end = first + std::countr_one(bits >> first);
        append(found, {start + first, start + end});
        bits = end == 64 ? 0 : bits >> end << end;
      }
    }
  }
  return found;
}

void FootprintRecorder::on_access(const Access& access) {
  Allocation* allocation = access.region->allocation;
  // What a kernel allocates may be gone by the end of the launch.
  if (allocation == nullptr || allocation->kind == MemoryKind::KernelHeap) return;
  const bool is_signal = is_shared_with_host(*allocation) &&
                         (access.instruction->has("volatile") || access.instruction->has("sys"));
  const AccessKind kind = is_signal ? AccessKind::Atomic : access.kind;
  auto*& sets = known_[*access.region];
  if (sets == nullptr) sets = &sets_[allocation];
  ByteSet& set = (*sets)[static_cast<std::size_t>(kind)];
  if (access.lowest == access.highest) return set.add(access.lowest, access.bytes);
  if (access.step == 0 && access.lanes == ~LaneMask{0}) {
    for (int g = 0; g < group_count; ++g) set.add(access.offsets[g * group_size], access.bytes);
    return;
  }
  if (access.step == access.bytes) {
    return for_each_run(access, [&](int first, int count) {
      set.add(access.offsets[first], count * access.bytes);
    });
  }

  // Neighbouring lanes mostly have the same element or the next one, and then go in together.
  ByteRange run{access.offsets[0], access.offsets[0] + access.bytes};
  for (int lane = 1; lane < warp_size; ++lane) {
    const std::uint32_t offset = access.offsets[lane];
    if (offset < run.begin || offset > run.end) {
      set.add(run.begin, run.end - run.begin);
      run = {offset, offset};
    }
    run.end = std::max(run.end, offset + access.bytes);
  }
  set.add(run.begin, run.end - run.begin);
}

void FootprintRecorder::merge(const FootprintRecorder& other) {
  for (const Touch& touch : other.footprint()) {
    ByteSet& set = sets_[touch.allocation][static_cast<std::size_t>(touch.kind)];
    for (const ByteRange& range : touch.ranges) set.add(range.begin, range.end - range.begin);
  }
}

Footprint FootprintRecorder::footprint() const {
  Footprint all;
  for (const auto& [allocation, sets] : sets_) {
    for (const AccessKind kind : {AccessKind::Load, AccessKind::Store, AccessKind::Atomic}) {
      ByteRanges ranges = sets[static_cast<std::size_t>(kind)].ranges();
      if (!ranges.empty()) all.push_back({allocation, kind, std::move(ranges)});
    }
  }
  std::ranges::sort(
      all, {}, [](const Touch& touch) { return std::pair(touch.allocation->serial, touch.kind); });
  return all;
}

}  // namespace wg::runtime
