#pragma once

#include <unordered_map>

#include "observers/check/history.hpp"

namespace wg::check {

/// Finds two threads that use one byte, with a write among them and nothing to order them.
/// `ordering` must hear each event first.
class Races final : public Observer {
 public:
  Races(const PreparedLaunch& launch, const ptx::WrittenMemory& written, const Ordering& ordering,
        Suspects& suspects, FaultLog& log);

  /// Hears of each byte of the result that a second thread stores, whatever the value.
  std::function<void(std::uint32_t offset, unsigned bytes)> on_overwrite;

  /// Leaves out a block's accesses after this many have been checked.
  void limit_checks(std::int64_t per_block) { most_checks_ = per_block; }
  bool has_left_out() const { return has_left_out_; }

  unsigned wants() const override { return Accesses | Clashes | Syncs; }
  void on_block_start(Index3 block) override;
  void on_block_pause() override;
  void on_block_resume(Index3 block) override;
  void on_free(const Region& region) override { global_.shadow(region) = {}; }
  void on_release() override;
  void on_access(const Access& access) override;

 private:
  /// A load of shared memory that nothing has written since the barrier. As a rule nothing will,
  /// and then it never has to be marked.
  struct PutOff {
    Access access;
    Visit visit;
    std::array<std::uint32_t, warp_size> offsets;
  };
  /// The lanes of one warp that have stored a value which another thread stored there too.
  struct Agreement {
    std::uint64_t value = 0;  ///< its first bytes
    LaneMask lanes = 0;
  };
  struct SharedArray {
    bool is_written = false;  ///< since the last barrier
    std::vector<PutOff> put_off;
  };
  class Step;

  /// Whether the launch may change a region of global memory, so that a load of it can race.
  bool may_write(const Region& region) const;
  void forget_shared();
  void mark_put_off(SharedArray& array);

  const PreparedLaunch& launch_;
  const Ordering& ordering_;
  Suspects& suspects_;
  FaultLog& log_;
  Index3 block_;
  std::int64_t most_checks_ = INT64_MAX;
  std::int64_t checks_ = 0;  ///< in this block
  bool has_left_out_ = false;
  History global_, shared_;
  bool may_write_anything_;
  std::vector<const Allocation*> written_allocations_;
  ByRegion<std::optional<bool>> is_written_;  ///< for global memory, once it is known
  ByRegion<SharedArray> shared_arrays_;
  std::unordered_map<std::uint64_t, Agreement> agreements_;  ///< by region, warp and offset
  PausedBlocks<History, ByRegion<SharedArray>, decltype(agreements_), std::int64_t> paused_;
};

}  // namespace wg::check
