#pragma once

#include <unordered_map>

#include "observers/check/undefined_values.hpp"

namespace wg::check {

/// Finds a thread that uses a pointer to another's local memory, which it got through memory or a
/// shuffle. On a card that pointer leads to the user's own local memory, not to the owner's.
class LocalPointers final : public Observer {
 public:
  LocalPointers(const PreparedLaunch& launch, UndefinedValues& values, FaultLog& log);

  unsigned wants() const override {
    return !arrays_.empty() ? Accesses | PrivateAccesses | WarpSyncs : 0U;
  }
  void on_block_start(Index3 block) override;
  void on_block_resume(Index3 block) override { block_ = block; }
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& region) override {
    return region.space == ptx::Space::Constant ? all_bytes_quiet : 0;
  }
  void on_warp_sync(const WarpSync& sync) override;

 private:
  /// A pointer that a lane has got from another by two shuffles.
  struct Shuffled {
    int thread = 0;
    const Region* array = nullptr;
    Party owner;
  };

  /// Null where `bits` is no pointer to local memory.
  const Region* array_of(std::uint64_t bits) const;
  void check_local_access(const Access& access);

  UndefinedValues& values_;
  FaultLog& log_;
  std::vector<const Region*> arrays_;                                ///< by `Address::index`
  std::vector<std::array<std::uint32_t, warp_size>> last_shuffled_;  ///< by warp
  std::vector<Shuffled> shuffled_;                                   ///< in this block
  Index3 block_;
  std::unordered_map<std::uint64_t, Party> owners_;  ///< by the region and offset that hold one
};

}  // namespace wg::check
