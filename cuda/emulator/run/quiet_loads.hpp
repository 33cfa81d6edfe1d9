// The loads of a block that its observer needs only a count of. See `Observer::quiet_bytes`.
#pragma once

#include <deque>

#include "emulator/observer.hpp"

namespace wg::emu {

/// Counts the quiet loads of one op by whole warps, for as long as they have one pattern.
struct LoadTally {
  /// The step within a group, and where each group but the first starts.
  using Shape = std::array<std::uint64_t, group_count>;

  bool has_shape(const Shape& other) const {
    std::uint64_t differences = 0;
    for (int i = 0; i < group_count; ++i) differences |= shape[i] ^ other[i];
    return differences == 0;
  }
  void add(std::uint64_t offset) {
    ++counts[offset % quiet_period];
    counted |= 1U << offset % quiet_period;
  }
  /// Starts again from none.
  void tell(Observer& observer);

  Shape shape{};
  std::uint32_t counted = 0;  ///< a bit for each of `counts` that is not 0
  const ptx::Instruction* instruction = nullptr;
  const Region* region = nullptr;
  unsigned bytes = 0;
  std::array<std::int64_t, quiet_period> counts{};  ///< by the first lane's offset
};

class QuietLoads {
 public:
  /// Of one region. Loads that end within so many bytes are quiet.
  struct Bounds {
    std::uint32_t bytes = 0;
    std::uint32_t counted_bytes = 0;  ///< and may wait in a tally
  };

  /// The reference lasts.
  Bounds& of(const Region& region) {
    const auto id = static_cast<std::size_t>(region.id);
    return id < by_region_.size() && by_region_[id] != nullptr ? *by_region_[id] : add(region);
  }
  LoadTally& new_tally() { return tallies_.emplace_back(); }

  /// Asks the observer about a region whose load it has just heard.
  void ask(Observer& observer, unsigned wanted, const Region& region);
  void end_in_shared_memory() {
    for (Bounds* bounds : shared_) *bounds = {};
  }
  /// From now until `end`, no load waits in a tally.
  void stop_counting();
  /// Tells the tallies. No load is quiet after that.
  void end(Observer& observer);

 private:
  Bounds& add(const Region& region);

  std::deque<Bounds> bounds_;
  std::vector<Bounds*> by_region_;
  std::vector<Bounds*> shared_;
  std::deque<LoadTally> tallies_;
  bool may_count_ = true;
};

}  // namespace wg::emu
