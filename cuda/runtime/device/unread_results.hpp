// Notices results that a kernel writes and nothing ever reads.
#pragma once

#include "runtime/device/pending_uses.hpp"

namespace wg::runtime {

class UnreadResults {
 public:
  explicit UnreadResults(Report& report) : report_(report) {}

  void add(const WorkLabel& work, const Footprint& footprint);
  void note_freed(const Allocation& allocation, const CallSite& site);

 private:
  struct Written {
    WorkLabel launch;
    ByteRange span;
  };

  void report(const Allocation& allocation, const Written& written, const CallSite& site,
              const char* what_happens, const char* cure);

  Report& report_;
  /// By serial number: device memory that nothing has read since a kernel wrote it.
  std::unordered_map<std::uint64_t, Written> unread_;
};

}  // namespace wg::runtime
