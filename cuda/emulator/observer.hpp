// What the emulator tells of a block's run. One event covers one warp.
#pragma once

#include <bit>
#include <span>

#include "core/geometry.hpp"
#include "emulator/region.hpp"

namespace wg {

enum class AccessKind : std::uint8_t { Load, Store, Atomic };

/// A warp's lanes are taken in groups of this many, so that each row of a block that is 8 or 16
/// threads wide counts as regular.
constexpr int group_size = 8;
constexpr int group_count = warp_size / group_size;

/// One load, store or atomic of a warp, in any space but `Param`. Lanes that reach different
/// regions give an event each. `cp.async` gives a global load and then a shared store.
struct Access {
  const ptx::Instruction* instruction = nullptr;
  const Region* region = nullptr;
  AccessKind kind = AccessKind::Load;
  int warp = 0;
  LaneMask lanes = 0;  ///< never none; without those that `Observer::on_fault` heard of
  unsigned bytes = 0;  ///< for each lane
  /// 32 offsets into the region. A lane that is not in `lanes` repeats one that is.
  const std::uint32_t* offsets = nullptr;
  std::uint32_t lowest = 0;  ///< of `offsets`
  std::uint32_t highest = 0;
  /// The region's first byte, where lane 0's is for local memory. A store is heard of once it is
  /// done, so for loads and stores alike the lanes' values are at `memory + offset`.
  const std::byte* memory = nullptr;
  std::size_t lane_stride = 0;  ///< for local memory: from one lane's bytes to the next lane's
  /// With `Observer::Clashes`: the lanes of a store whose value another lane's has replaced.
  LaneMask overwritten = 0;
  /// Where it is known that each lane of a group is this many bytes past the one before it.
  std::optional<std::uint32_t> step;
};

/// Calls `visit(first, count)` for runs of lanes whose bytes lie side by side, from the lowest
/// lane.
template <class Visit>
void for_each_run(const Access& access, Visit visit) {
  const bool is_dense = access.step == access.bytes;
  for (LaneMask left = access.lanes; left != 0;) {
    const int first = std::countr_zero(left);
    int end = first + 1;
    if (is_dense) {
      const int last_end = first + std::countr_one(left >> first);
      end = std::min(first - first % group_size + group_size, last_end);
      while (end < last_end && access.offsets[end] == access.offsets[end - 1] + access.bytes) {
        end = std::min(end + group_size, last_end);
      }
    }
    visit(first, end - first);
    left = end == warp_size ? 0 : left >> end << end;
  }
}

/// One conditional jump of a warp, whether or not its lanes part.
struct Branch {
  const ptx::Instruction* instruction = nullptr;
  int warp = 0;
  LaneMask lanes = 0;
  LaneMask jumping = 0;
};

/// Lanes of a warp that have come to a `__syncthreads()` or another barrier of the block.
struct Arrival {
  const ptx::Instruction* instruction = nullptr;
  int warp = 0;
  LaneMask lanes = 0;
  /// Tells apart the chains of calls that lead to one instruction. 0 in the kernel itself.
  std::uint64_t calls = 0;
  Place outer_call;   ///< where the kernel makes the first call of that chain
  int barrier = 0;    ///< the number of a named barrier
  int threads = 0;    ///< how many a named barrier waits for; 0 for the whole block
  bool waits = true;  ///< false for `bar.arrive`
};

/// A `__syncwarp()`, shuffle, vote, match or reduction: the lanes in it wait for each other.
/// Lanes that give different masks have an event for each.
struct WarpSync {
  const ptx::Instruction* instruction = nullptr;
  int warp = 0;
  LaneMask lanes = 0;  ///< that take part
  LaneMask named = 0;  ///< by the mask argument
  LaneMask alive = 0;  ///< that exist and have not exited
  /// For a shuffle: the lanes that read a lane which takes no part, and so get any value.
  LaneMask reading_absent = 0;
  const std::uint8_t* sources = nullptr;   ///< for a shuffle: the lane that each of `lanes` reads
  const std::uint32_t* results = nullptr;  ///< what each of `lanes` gets
};

/// Instructions of one function that a warp is about to run in a row, with the same lanes.
struct Stretch {
  std::span<const ptx::Instruction> instructions;
  int warp = 0;
  LaneMask lanes = 0;
};

/// How many of `instructions`, from the first, are on one source line.
std::size_t instructions_on_first_line(std::span<const ptx::Instruction> instructions);

/// What a block has run.
struct BlockWork {
  std::int64_t instructions = 0;       ///< one for each that a warp ran
  std::int64_t lane_instructions = 0;  ///< and for each that a thread ran

  BlockWork& operator+=(const BlockWork& other) {
    instructions += other.instructions;
    lane_instructions += other.lane_instructions;
    return *this;
  }
};

/// Moving an access by a multiple of this many bytes changes neither its sectors nor its conflicts.
constexpr unsigned quiet_period = 32;
/// An answer to `Observer::quiet_bytes` that no region exceeds.
constexpr std::uint32_t all_bytes_quiet = UINT32_MAX;

/// Something that a kernel must not do. After a bad access the run goes on: those lanes load zeros
/// and store nothing. `Stack` and the kinds after it end the block, and so does an access in
/// a program's launch that `is_illegal_address`.
struct RunFault {
  enum class Kind : std::uint8_t {
    OutOfBounds,  ///< also a null or wild pointer, for which `region` is null
    Misaligned,
    Texture,      ///< a bad access to a texture or a surface; `text` says what the thread did
    HostPointer,  ///< an access to ordinary host memory
    Freed,        ///< an access to a freed allocation, which is `region`
    PastRow,      ///< a column outside its row; `address` has the row's length in bytes
    LongPrintf,   ///< with more arguments than a card takes
    BadFree,      ///< `free()` of what `malloc()` did not return, or for a second time
    BadShuffle,   ///< with a width that is no power of two
    Stack,        ///< recursion needs more than the stack has
    Assert,
    Trap,
    Endless,   ///< past the block's budget of instructions
    Deadlock,  ///< threads wait for others that will never come
  };
  Kind kind = Kind::OutOfBounds;
  Place place;
  Index3 block;
  int thread = 0;  ///< the first at fault, as `Dim3::number_of`
  int lanes = 1;   ///< how many of its warp are at fault

  // For a bad access.
  const Region* region = nullptr;
  AccessKind access = AccessKind::Load;
  std::int64_t offset = 0;  ///< may be negative
  unsigned bytes = 0;
  std::uint64_t address = 0;
  /// The pointer is null, wild, the host's or freed by the host, so a card would end the launch.
  bool is_illegal_address = false;
  int sides = 0;  ///< a `PastRow` holds only for an array with so many sides; 0 for any number

  std::string text;  ///< a failed `assert`'s condition; for some other faults, their cause
};

/// Hears one block after another, on one thread. Only the hooks that `wants` names are called.
/// A block that waits for another, as in `grid.sync()`, is paused, and others run meanwhile.
class Observer {
 public:
  enum Event : unsigned {
    Accesses = 1U << 0,         ///< to global and shared memory
    PrivateAccesses = 1U << 1,  ///< to local and constant memory
    Branches = 1U << 2,
    Arrivals = 1U << 3,  ///< at barriers, and `on_exit`
    Releases = 1U << 4,  ///< from barriers of every kind
    WarpSyncs = 1U << 5,
    Syncs = Arrivals | Releases | WarpSyncs,
    Stretches = 1U << 6,  ///< a stretch is a basic block, or its part up to a call or a barrier
    Lines = 1U << 7,      ///< as `Stretches`, but one also ends wherever the source line changes
    Clashes = 1U << 8,    ///< `Access::overwritten`
    ComingStores = 1U << 9,
    QuietLoads = 1U << 10,
    /// Each quiet load from an allocation comes by itself, with its true offsets.
    EachQuietLoad = 1U << 11,
  };

  virtual ~Observer() = default;
  virtual unsigned wants() const { return 0; }

  virtual void on_access(const Access& /*access*/) {}
  /// Asked after a load from any but local memory. Further loads that stay within so many bytes
  /// from the region's start are quiet: they cause no `on_access`. That lasts until the block
  /// stores to the region, pauses or ends, and for shared memory until its next barrier.
  virtual std::uint32_t quiet_bytes(const Region& /*region*/) { return 0; }
  /// Stands for so many quiet loads, by any warps of the block and in no order with other events.
  /// Their offsets differ from these by multiples of `quiet_period`.
  virtual void on_quiet_loads(const Access& /*like*/, std::int64_t /*count*/) {}
  /// A store or an atomic is about to change global memory.
  virtual void on_coming_store(const Access& /*access*/) {}
  virtual void on_branch(const Branch& /*branch*/) {}
  virtual void on_arrival(const Arrival& /*arrival*/) {}
  /// Every thread that has not exited is at a barrier, and all go on.
  virtual void on_release() {}
  /// As many threads as a named barrier waits for have come, and those that wait go on.
  virtual void on_named_release(int /*barrier*/) {}
  /// Every block has come to `grid.sync()`. All are paused, and will now go on.
  virtual void on_grid_release() {}
  virtual void on_warp_sync(const WarpSync& /*sync*/) {}
  virtual void on_exit(int /*warp*/, LaneMask /*lanes*/) {}
  virtual void on_stretch(const Stretch& /*stretch*/) {}

  // These are always called.
  virtual void on_block_start(Index3 /*block*/) {}
  /// Just before the block's end, if any event is wanted.
  virtual void on_work(const BlockWork& /*work*/) {}
  virtual void on_block_end() {}
  virtual void on_block_pause() {}
  virtual void on_block_resume(Index3 /*block*/) {}
  /// The kernel has freed memory that `malloc()` gave it. The region may be used again.
  virtual void on_free(const Region& /*region*/) {}
  virtual void on_fault(const RunFault& /*fault*/) {}
  /// What one thread's `printf` wrote.
  virtual void on_print(std::string_view /*text*/) {}
};

/// Passes each event to those of several observers that want it.
class ObserverList final : public Observer {
 public:
  explicit ObserverList(std::vector<Observer*> observers);

  unsigned wants() const override { return wanted_by_any_; }
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& region) override;
  void on_quiet_loads(const Access& like, std::int64_t count) override;
  void on_coming_store(const Access& access) override;
  void on_branch(const Branch& branch) override;
  void on_arrival(const Arrival& arrival) override;
  void on_release() override;
  void on_named_release(int barrier) override;
  void on_grid_release() override;
  void on_warp_sync(const WarpSync& sync) override;
  void on_exit(int warp, LaneMask lanes) override;
  /// Where one wants `Lines`, those that want `Stretches` hear the same short ones.
  void on_stretch(const Stretch& stretch) override;
  void on_block_start(Index3 block) override;
  void on_work(const BlockWork& work) override;
  void on_block_end() override;
  void on_block_pause() override;
  void on_block_resume(Index3 block) override;
  void on_free(const Region& region) override;
  void on_fault(const RunFault& fault) override;
  void on_print(std::string_view text) override;

 private:
  void sort_by_wants();
  const std::vector<Observer*>& listeners_to(const Region& region) const;

  std::vector<Observer*> observers_;
  std::vector<unsigned> wanted_;  ///< by each, at the block's start
  unsigned wanted_by_any_ = 0;
  /// Those that want each kind of event.
  std::vector<Observer*> of_accesses_, of_private_accesses_, of_quiet_loads_, of_coming_stores_,
      of_branches_, of_arrivals_, of_releases_, of_warp_syncs_, of_stretches_;
};

}  // namespace wg
