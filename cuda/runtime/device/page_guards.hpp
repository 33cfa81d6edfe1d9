// Closes those pages of pinned and managed memory that the host must not use yet, or any more, so
// that the runtime library notices when it does.
#pragma once

#include <deque>

#include "runtime/device/allocations.hpp"
#include "runtime/device/pending_uses.hpp"

namespace wg::runtime {

class PageGuards {
 public:
  PageGuards(Host& host, const PendingUses& uses) : host_(host), uses_(uses) {}

  /// Each brings the pages into line with the pending uses: of one allocation, or of all.
  void update(const Allocations::Record& record);
  void update_all();
  /// The library has opened a page of this allocation by itself.
  void note_opened(const Allocation& allocation);

  void close_freed(const Allocation& allocation);
  /// A new allocation may have the address of a freed one.
  void open_new(const Allocation& allocation);

 private:
  struct Closed {
    ByteRanges to_writes;
    ByteRanges to_all;
    bool operator==(const Closed&) const = default;
  };
  struct Guarded {
    Address address = 0;
    std::uint32_t bytes = 0;
    Closed closed;
    bool is_stale = false;  ///< the pages may differ from `closed`
  };

  Closed pages_to_close(std::uint64_t serial, std::uint32_t bytes) const;
  void apply(Guarded& guarded, Closed wanted);

  Host& host_;
  const PendingUses& uses_;
  std::map<std::uint64_t, Guarded> guarded_;  ///< by serial number
  std::deque<std::pair<Address, std::uint32_t>> freed_;
};

}  // namespace wg::runtime
