#pragma once

#include "observers/check/agreements.hpp"
#include "observers/check/block_overlap.hpp"
#include "observers/check/screening.hpp"

namespace wg::check {

/// One of `count` equal parts of every region of global memory.
struct Slice {
  static constexpr std::uint32_t stripe_bytes = 4096;

  bool holds(std::uint32_t offset) const { return (offset / stripe_bytes & (count - 1)) == index; }

  unsigned index = 0;
  unsigned count = 1;  ///< a power of two
};

/// Finds two threads that use one byte, with a write among them and nothing to order them.
/// `ordering` must hear each event first.
class Races final : public Observer {
 public:
  Races(const PreparedLaunch& launch, const ptx::WrittenMemory& written, const Ordering& ordering,
        Suspects& suspects, FaultLog& log);

  /// Hears of each byte of the result that a second thread stores, whatever the value.
  std::function<void(std::uint32_t offset, unsigned bytes)> on_overwrite;

  /// Holds each block only to its own accesses, and leaves it to `overlap` to notice any others.
  void keep_blocks_apart(BlockOverlap& overlap) { overlap_.emplace(overlap); }
  /// After that. It then keeps no history of an array whose `Use` has been plain so far.
  void screen(Screening& screening) { screening_ = &screening; }
  /// Finds races in global memory only within `slice`, and gives up if its history passes
  /// `most_bytes`.
  void limit_history(Slice slice, std::size_t most_bytes, std::function<void()> give_up) {
    slice_ = slice;
    most_history_bytes_ = most_bytes;
    on_long_history_ = std::move(give_up);
  }
  /// Leaves out a block's accesses after this many have needed a look at each lane.
  void limit_checks(std::int64_t per_block) { most_checks_ = per_block; }
  bool has_left_out() const { return has_left_out_; }

  unsigned wants() const override { return Accesses | ComingStores | Clashes | Releases; }
  void on_block_start(Index3 block) override;
  void on_block_end() override;
  void on_block_pause() override;
  void on_block_resume(Index3 block) override;
  void on_free(const Region& region) override { global_.shadow(region) = {}; }
  void on_release() override;
  void on_access(const Access& access) override;
  void on_coming_store(const Access& access) override {
    global_.shadow(*access.region).prepare_for_store(access);
  }
  std::uint32_t quiet_bytes(const Region& region) override;

 private:
  /// A global array's use is plain if each byte is only read, only updated, or stored once. A
  /// shared one's is plain if no load or atomic is followed by another kind of access before the
  /// barrier.
  enum class Use : std::uint8_t { Unknown, Plain, Mixed };
  struct GlobalArray {
    std::optional<bool> is_written;  ///< once it is known
    Use use = Use::Unknown;
    std::int64_t stored_bytes = 0;  ///< by this block, while the use is unknown
  };
  /// A load or an atomic in a shared array that has had no other kind of access since the barrier.
  /// As a rule it will have none, and then this never has to be marked.
  struct PutOff {
    Visit visit;
    LaneMask lanes = 0;
    unsigned bytes = 0;
    std::optional<std::uint32_t> step;
    std::array<std::uint32_t, group_count> starts{};  ///< where it has a pattern

    bool has_pattern() const { return step && lanes == ~LaneMask{0}; }
  };
  struct SharedArray {
    // Since the last barrier.
    bool is_marked = false;
    std::optional<AccessKind> only_kind;
    std::vector<PutOff> put_off;
    std::size_t count = 0;               ///< of those; the rest are spare
    std::vector<std::uint32_t> offsets;  ///< 32 for each of those that has no pattern

    Use use = Use::Unknown;
    bool is_reached = false;
  };
  class Step;

  /// Whether the launch may change a region of global memory, so that a load of it can race.
  [[gnu::noinline]] bool may_write(const Region& region) const;
  void on_global_access(const Access& access);
  void on_shared_access(const Access& access);
  void forget_shared();
  void put_off(const Access& access, SharedArray& array);
  [[gnu::noinline]] void mark_global(const Access& access);
  [[gnu::noinline]] void mark(const Access& access);
  [[gnu::noinline]] void mark_put_off(const Region& region, SharedArray& array);

  const PreparedLaunch& launch_;
  const Ordering& ordering_;
  Suspects& suspects_;
  FaultLog& log_;
  Index3 block_;
  std::int64_t most_checks_ = INT64_MAX;
  std::int64_t checks_ = 0;  ///< in this block
  bool has_left_out_ = false;
  History global_, shared_;
  std::optional<BlockOverlap::Adder> overlap_;
  Screening* screening_ = nullptr;
  bool do_blocks_race_ = false;
  Slice slice_;
  std::size_t most_history_bytes_ = SIZE_MAX;
  std::function<void()> on_long_history_;
  unsigned global_marks_ = 0;
  bool as_written_;
  bool may_write_anything_;
  std::vector<const Allocation*> written_allocations_;
  ByRegion<GlobalArray> global_arrays_;
  ByRegion<SharedArray> shared_arrays_;
  Agreements agreements_;
  PausedBlocks<History, ByRegion<SharedArray>, Agreements, std::int64_t> paused_;
  PausedBlocks<History> paused_globals_;  ///< where blocks are kept apart
};

}  // namespace wg::check
