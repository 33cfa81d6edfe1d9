#pragma once

#include <unordered_map>

#include "observers/check/warps.hpp"

namespace wg::check {

/// The threads of a block that have stored a value which another thread stored there too. Each may
/// read it back with no race. Only the latest are kept, since a sieve makes millions.
class Agreements {
 public:
  struct Where {
    const Region& region;
    std::uint32_t offset;
    int warp;
    int lane;
  };

  void note(const Where& where, std::uint32_t value) {
    if (unsorted_.size() == 2 * least_kept)
      unsorted_.erase(unsorted_.begin(), unsorted_.begin() + least_kept);
    unsorted_.emplace_back(key_of(where), Lanes{value, 1U << where.lane});
  }

  bool has(const Where& where, std::uint32_t value) {
    sort_in();
    for (const ByPlace* known : {&newer_, &older_}) {
      const auto found = known->find(key_of(where));
      if (found == known->end()) continue;
      if (found->second.value != value) return false;
      if (has_lane(found->second.mask, where.lane)) return true;
    }
    return false;
  }

  void clear() {
    unsorted_.clear();
    if (!newer_.empty()) newer_ = older_ = ByPlace();
  }

 private:
  static constexpr std::size_t least_kept = std::size_t{1} << 15;

  struct Lanes {
    std::uint32_t value = 0;
    LaneMask mask = 0;
  };
  using ByPlace = std::unordered_map<std::uint64_t, Lanes>;

  static std::uint64_t key_of(const Where& where) {
    return (static_cast<std::uint64_t>(where.region.id) * warp_size + where.warp) << 32 |
           where.offset;
  }

  void sort_in() {
    for (const auto& [key, noted] : unsorted_) {
      if (newer_.size() == least_kept) older_ = std::exchange(newer_, {});
      Lanes& lanes = newer_[key];
      if (lanes.value != noted.value) lanes = {noted.value};
      lanes.mask |= noted.mask;
    }
    unsorted_.clear();
  }

  /// Most are never asked for, and so never get further than this.
  std::vector<std::pair<std::uint64_t, Lanes>> unsorted_;
  ByPlace newer_;
  ByPlace older_;
};

}  // namespace wg::check
