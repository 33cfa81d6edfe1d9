#pragma once

#include "observers/check/undefined_values.hpp"

namespace wg::check {

/// Finds loads and atomics of shared, local and global memory that nothing has written.
class UnsetMemory final : public Observer {
 public:
  /// Without `checks_global`, all global memory counts as written.
  UnsetMemory(const PreparedLaunch& launch, bool checks_global, UndefinedValues& values,
              Suspects& suspects, FaultLog& log);

  unsigned wants() const override { return Accesses | PrivateAccesses; }
  void on_block_start(Index3 block) override;
  void on_block_pause() override { paused_.put(block_, regions_); }
  void on_block_resume(Index3 block) override { paused_.take(block_ = block, regions_); }
  void on_access(const Access& access) override;

 private:
  struct Written {
    std::vector<LaneMask> local;  ///< by warp and byte
    std::vector<std::byte> shared;
  };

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
  ByRegion<Written> regions_;  ///< only for shared and local memory
  PausedBlocks<ByRegion<Written>> paused_;

  // Of the access in hand.
  std::span<std::byte> bytes_;  ///< 1 for each that is written, in shared or global memory
  std::span<LaneMask> local_;
};

}  // namespace wg::check
