// Finds races between streams, and between the host and the device.
#pragma once

#include "runtime/device/footprint.hpp"
#include "runtime/device/report.hpp"
#include "runtime/device/streams.hpp"

namespace wg::runtime {

/// Which piece of work uses some memory.
struct WorkLabel {
  const CallSite* site = nullptr;
  const std::string* kernel = nullptr;  ///< for a launch
  int stream = 0;
};

struct PendingUse {
  WorkLabel work;
  Stamp stamp;
  AccessKind kind = AccessKind::Load;
  ByteRanges ranges;
};

/// The uses of memory by work that the host has not yet waited for.
class PendingUses {
 public:
  explicit PendingUses(Report& report) : report_(report) {}

  /// Reports each earlier use that this one races with. `start` is what the work has waited for.
  void add(const WorkLabel& work, Stamp stamp, const Moment& start, const Touch& touch);
  /// Reports a race if the host's access at `site` is one.
  void check_host_access(const Allocation& allocation, std::int64_t offset, bool is_write,
                         const CallSite& site);
  /// Drops what the host has now waited for.
  void retire(const Moment& host);
  void forget(const Allocation& allocation) { uses_.erase(allocation.serial); }

  /// Null where the allocation with that serial number has none.
  const std::vector<PendingUse>* of(std::uint64_t serial) const;

 private:
  Report& report_;
  std::unordered_map<std::uint64_t, std::vector<PendingUse>> uses_;
};

}  // namespace wg::runtime
