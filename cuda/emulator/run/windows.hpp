// How a launch gets from an address to the bytes there.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "emulator/device_memory.hpp"
#include "emulator/observer.hpp"

namespace wg::emu {

/// A region and its bytes.
struct Window {
  const Region* region = nullptr;
  std::byte* memory = nullptr;
  std::size_t lane_stride = 0;  ///< from one thread's to the next, for local memory
  unsigned event = 0;           ///< that an observer must want, to hear of an access
  bool is_freed = false;
  std::int64_t origin = 0;  ///< the `Address::offset` of its first byte
};

/// The regions of one launch. An allocation becomes one when the launch first reaches it, so the
/// allocations that it leaves alone cost nothing. Safe on any thread.
class RegionTable {
 public:
  explicit RegionTable(DeviceMemory& memory) : memory_(memory) {}

  DeviceMemory& memory() const { return memory_; }
  /// For shared, local and parameter memory.
  Window add(Region region, std::byte* bytes);
  /// The window onto the allocation that `pointer` leads to, even if that is freed. Null for none.
  const Window* reach(std::uint64_t pointer);
  /// Frees an allocation that the launch has reached.
  void free(Allocation& allocation);
  std::vector<const Region*> regions();

 private:
  struct Reached {
    Window window;
    std::uint64_t serial = 0;
    std::string origin;
  };

  Window window_onto(Region region, std::byte* bytes);
  Reached& reach(Allocation& allocation);

  DeviceMemory& memory_;
  std::mutex mutex_;
  std::deque<Region> regions_;
  std::unordered_map<std::uint64_t, Reached> reached_;  ///< by the allocation's address
  std::map<std::uint64_t, Window> aliases_;             ///< by their start
};

}  // namespace wg::emu
