#pragma once

#include "observers/check/undefined_values.hpp"

namespace wg::check {

/// Finds loads and atomics of shared, local and global memory that nothing has written.
class UnsetMemory final : public Observer {
 public:
  /// Without `checks_global`, all global memory counts as written.
  UnsetMemory(const PreparedLaunch& launch, bool checks_global, UndefinedValues& values,
              Suspects& suspects, FaultLog& log);

  /// Hears of an atomic on unset global memory. Which block is to blame depends on their order.
  std::function<void()> on_unset_update;

  unsigned wants() const override { return Accesses | PrivateAccesses; }
  void on_block_start(Index3 block) override;
  void on_block_pause() override { paused_.put(block_, regions_); }
  void on_block_resume(Index3 block) override {
    paused_.take(block_ = block, regions_);
    std::ranges::fill(set_ends_, 0);
  }
  void on_free(const Region& region) override {
    global_[region].reset();
    set_ends_.clear();
  }
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& region) override {
    return region.id < std::ssize(set_ends_) ? set_ends_[region.id] : 0;
  }

 private:
  struct Written {
    std::vector<LaneMask> local;  ///< by warp and byte
    std::vector<std::byte> shared;
  };

  [[gnu::noinline]] void look_at(const Access& access);
  /// A quick test, which may miss that they are.
  bool is_all_set(const Access& access) const;
  /// The lanes for which none of these bytes of the access is written.
  LaneMask unset_lanes(const Access& access, unsigned first, unsigned count) const;
  void check(const Access& access);
  void note_store(const Access& access);

  UndefinedValues& values_;
  Suspects& suspects_;
  FaultLog& log_;
  int warps_;
  Index3 block_;
  bool checks_global_;
  std::vector<std::uint32_t> set_ends_;  ///< by region: no byte before this one is unset
  ByRegion<Written> regions_;            ///< only for shared and local memory
  ByRegion<std::optional<std::span<std::byte>>> global_;  ///< `Allocation::written_marks`
  PausedBlocks<ByRegion<Written>> paused_;

  // Of the access in hand.
  std::span<std::byte> bytes_;  ///< 1 for each that is written, in shared or global memory
  std::span<LaneMask> local_;
};

}  // namespace wg::check
