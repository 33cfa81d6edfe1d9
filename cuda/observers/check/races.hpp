#pragma once

#include <unordered_map>

#include "observers/check/block_overlap.hpp"

namespace wg::check {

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
  /// Leaves out a block's accesses after this many have needed a look at each lane.
  void limit_checks(std::int64_t per_block) { most_checks_ = per_block; }
  bool has_left_out() const { return has_left_out_; }

  unsigned wants() const override { return Accesses | Clashes | Syncs; }
  void on_block_start(Index3 block) override;
  void on_block_end() override;
  void on_block_pause() override;
  void on_block_resume(Index3 block) override;
  void on_free(const Region& region) override { global_.shadow(region) = {}; }
  void on_release() override;
  void on_access(const Access& access) override;

 private:
  /// A load of shared memory that nothing has written since the barrier. As a rule nothing will,
  /// and then it never has to be marked.
  struct PutOff {
    Visit visit;
    LaneMask lanes = 0;
    unsigned bytes = 0;
    std::optional<std::uint32_t> step;
    std::array<std::uint32_t, group_count> starts{};  ///< where it has a pattern

    bool has_pattern() const { return step && lanes == ~LaneMask{0}; }
  };
  /// The lanes of one warp that have stored a value which another thread stored there too.
  struct Agreement {
    std::uint32_t value = 0;
    LaneMask lanes = 0;
  };
  struct SharedArray {
    bool is_written = false;  ///< since the last barrier
    std::vector<PutOff> put_off;
    std::size_t count = 0;               ///< of those; the rest are spare
    std::vector<std::uint32_t> offsets;  ///< 32 for each of those that has no pattern
  };
  class Step;

  /// Whether the launch may change a region of global memory, so that a load of it can race.
  [[gnu::noinline]] bool may_write(const Region& region) const;
  /// Once blocks are known to race, a history of all their memory is not worth its room.
  void limit_history();
  void forget_shared();
  void put_off(const Access& access, SharedArray& array);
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
  bool as_written_;
  bool may_write_anything_;
  std::vector<const Allocation*> written_allocations_;
  ByRegion<std::optional<bool>> is_written_;  ///< for global memory, once it is known
  ByRegion<SharedArray> shared_arrays_;
  std::unordered_map<std::uint64_t, Agreement> agreements_;  ///< by region, warp and offset
  PausedBlocks<History, ByRegion<SharedArray>, decltype(agreements_), std::int64_t> paused_;
  PausedBlocks<History> paused_globals_;  ///< where blocks are kept apart
};

}  // namespace wg::check
