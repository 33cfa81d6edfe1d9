#pragma once

#include <unordered_map>

#include "observers/check/undefined_values.hpp"

namespace wg::check {

/// Finds a thread that uses a pointer to another's local memory, which it got through shared or
/// global memory. On a card that pointer leads to the user's own local memory, not to the owner's.
class LocalPointers final : public Observer {
 public:
  LocalPointers(const PreparedLaunch& launch, UndefinedValues& values);

  unsigned wants() const override { return local_arrays_ > 0 ? Accesses : 0U; }
  void on_block_start(Index3 block) override { block_ = block; }
  void on_block_resume(Index3 block) override { block_ = block; }
  void on_access(const Access& access) override;

 private:
  bool is_local_pointer(const std::byte* word) const;

  UndefinedValues& values_;
  std::uint32_t local_arrays_ = 0;
  Index3 block_;
  std::unordered_map<std::uint64_t, Party> owners_;  ///< by the region and offset that hold one
};

}  // namespace wg::check
