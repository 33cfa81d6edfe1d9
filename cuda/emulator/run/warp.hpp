// What ops see of a running block.
#pragma once

#include <bit>

#include "emulator/code.hpp"
#include "emulator/run/budget.hpp"
#include "emulator/run/quiet_loads.hpp"
#include "emulator/run/windows.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace wg::emu {

constexpr LaneMask all_lanes = ~LaneMask{0};

template <class T>
using Lanes = std::array<T, warp_size>;

/// The lanes of a mask, for a range-based `for`.
struct LanesOf {
  LaneMask mask;

  LanesOf begin() const { return *this; }
  LanesOf end() const { return {0}; }
  int operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const LanesOf&) const = default;
};

/// For shared, local and parameter memory: by `Area`, then by index.
using Windows = std::array<std::vector<Window>, area_count>;

/// The region that a quick access reached last time, and will most likely reach again.
struct AccessSite {
  std::uint64_t shift = 0;  ///< from an index times its scale to an offset in the region
  std::uint64_t mask = 0;   ///< of the bits that an address has
  std::uint64_t end = 0;    ///< of the offsets at which the access fits
  unsigned events = 0;      ///< that it may cause
  bool is_private = false;
  Window window;
  // For a load, once an observer has heard one.
  LoadTally* tally = nullptr;
  const QuietLoads::Bounds* quiet = nullptr;  ///< null until the tally is for this region
};

struct BlockState {
  std::vector<AccessSite> sites;
  const std::byte* first_frame = nullptr;
  Slot spare_addresses = 0;
  Windows windows;
  RegionTable* regions = nullptr;
  unsigned shared_shift = 0;
  Index3 index;
  Observer* observer = nullptr;
  unsigned wanted = 0;
  unsigned watched = 0;  ///< those events, and the accesses if the budget may look at them
  Budget budget;
  QuietLoads quiet;
  std::uint64_t clock_reads = 0;
  std::uint64_t skipped_cycles = 0;
  bool is_from_program = false;
  /// An op has reported a fault after which the block must not go on.
  bool must_end = false;
  bool has_polled_global = false;  ///< since the scheduler last looked

  /// Null for a wild or freed pointer. The byte's place is `address.offset - Window::origin`.
  const Window* window_of(const Address& address) const {
    if (address.area >= Area::Variable) {
      const std::vector<Window>& area = windows[static_cast<int>(address.area)];
      return address.index < area.size() ? &area[address.index] : nullptr;
    }
    const Recent& recent = recent_[place_of(address)];
    if (recent.slot == address.index && address.has_slot() && !recent.window->is_freed) {
      return recent.window;
    }
    return reach(address);
  }

 private:
  struct Recent {
    std::uint32_t slot = 0;
    const Window* window = nullptr;
  };
  static constexpr std::size_t recent_count = 64;

  static std::size_t place_of(const Address& address) {
    return (address.index + 9 * (address.index >> slot_number_shift)) % recent_count;
  }
  const Window* reach(const Address& address) const;

  mutable std::array<Recent, recent_count> recent_{};
  mutable std::array<const Window*, 4> recent_on_host_{};
};

/// Lanes that are at one place, in one call.
struct Path {
  int segment = 0;
  int call = -1;  ///< in `Warp::calls`; -1 in the kernel itself
  LaneMask lanes = 0;
  std::int64_t order = 0;
};

/// No two paths of a warp share a lane, so it never has more than 32.
class Paths {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  Path* begin() { return all_.data(); }
  Path* end() { return all_.data() + size_; }
  const Path* begin() const { return all_.data(); }
  const Path* end() const { return all_.data() + size_; }
  const Path& operator[](std::size_t index) const { return all_[index]; }
  const Path& back() const { return all_[size_ - 1]; }

  /// Member by member, since a whole `Path` that was just put together is slow to copy.
  void add(int segment, int call, LaneMask lanes, std::int64_t order = 0) {
    all_[size_++] = {segment, call, lanes, order};
  }
  void insert(Path* place, const Path& path) {
    std::copy_backward(place, end(), end() + 1);
    *place = path;
    ++size_;
  }
  void pop_back() { --size_; }
  void cut_at(const Path* place) { size_ = place - begin(); }
  void clear() { size_ = 0; }

 private:
  std::size_t size_ = 0;
  std::array<Path, warp_size> all_;
};

struct Call {
  int parent = -1;
  int site = 0;  ///< the segment that it ends
  int routine = 0;
  int depth = 0;
  std::uint64_t chain = 0;  ///< as `Arrival::calls`
  Place outer_call;
  std::int64_t stack_bytes = 0;  ///< of this call and those that it is within
  int level = 0;                 ///< how many calls of the same routine it is within
  LaneMask lanes = 0;            ///< that have not returned
  std::vector<std::byte> saved;
};

struct Warp {
  std::byte* frame = nullptr;
  BlockState* block = nullptr;
  int index = 0;
  LaneMask active = 0;
  LaneMask alive = 0;
  LaneMask tested = 0;  ///< see `Segment::test_flip`

  // Since the latest jump back: a sum over the addresses polled, and whether memory changed.
  std::uint32_t polled = 0;
  bool has_stored = false;
  std::uint32_t polled_before = 0;
  int suspicion = 0;  ///< that its running lanes are waiting for others

  Paths ready;  ///< the last runs first
  Paths spinning;
  Paths syncing;
  Paths at_barrier;
  /// Lanes at a named barrier. The warp counts as there once all of its lanes are.
  Paths at_named_barrier;
  bool is_counted = false;
  std::vector<Call> calls;
  std::vector<int> free_calls;

  template <class T>
  T* lanes(Slot slot) const {
    return static_cast<T*>(__builtin_assume_aligned(frame + slot, 64));
  }

  /// The lanes for which a predicate holds.
  LaneMask mask_of(Slot predicate) const {
    LaneMask mask = 0;
#ifdef __SSE2__
    for (int half = 0; half < 2; ++half) {
      const __m128i* from = lanes<__m128i>(predicate) + 4 * half;
      const __m128i bytes =
          _mm_packs_epi16(_mm_packs_epi32(from[0], from[1]), _mm_packs_epi32(from[2], from[3]));
      mask |= static_cast<LaneMask>(_mm_movemask_epi8(bytes)) << 16 * half;
    }
#else
    for (int lane = 0; lane < warp_size; ++lane) {
      mask |= lanes<std::uint32_t>(predicate)[lane] >> 31 << lane;
    }
#endif
    return mask;
  }

  RunFault fault(RunFault::Kind kind, const ptx::Instruction* instruction, LaneMask who) const {
    return {.kind = kind,
            .place = instruction != nullptr ? instruction->place : Place{},
            .block = block->index,
            .thread = index * warp_size + std::countr_zero(who),
            .lanes = std::popcount(who)};
  }
};

}  // namespace wg::emu
