#include "runtime/device/unread_results.hpp"

#include <fmt/core.h>

#include "runtime/device/allocations.hpp"

namespace wg::runtime {

void UnreadResults::add(const WorkLabel& work, const Footprint& footprint) {
  // Loads come before stores in a footprint, so `data[i] += 1` leaves a result to be read.
  for (const Touch& touch : footprint) {
    const Allocation& allocation = *touch.allocation;
    // The host can read other kinds unseen, and a library's own memory has no name.
    if (allocation.kind != MemoryKind::Device || allocation.region.name.empty()) continue;
    const auto known = unread_.find(allocation.serial);
    if (touch.kind == AccessKind::Load) {
      if (known != unread_.end()) unread_.erase(known);
    } else if (work.kernel != nullptr) {
      unread_[allocation.serial] = {work, {touch.ranges.front().begin, touch.ranges.back().end}};
    } else if (known != unread_.end() && covers(touch.ranges, {known->second.span})) {
      report(
          allocation, known->second, *work.site, "overwrites",
          "To fetch a result, copy it with `cudaMemcpyDeviceToHost` and the host's array first.");
      unread_.erase(known);
    }
  }
}

void UnreadResults::note_freed(const Allocation& allocation, const CallSite& site) {
  const auto known = unread_.find(allocation.serial);
  if (known == unread_.end()) return;
  report(allocation, known->second, site, "frees",
         "If that is a result, copy it to the host first.");
  unread_.erase(known);
}

void UnreadResults::report(const Allocation& allocation, const Written& written,
                           const CallSite& site, const char* what_happens, const char* cure) {
  Finding finding = finding_at(
      FindingKind::UnusedResult, site,
      fmt::format("`{}` {} {}, but nothing has read it since `{}`, launched on {}, wrote it. {}",
                  site.call, what_happens, name_in_message(allocation), *written.launch.kernel,
                  line_name(*written.launch.site, site.file), cure));
  finding.other_line = written.launch.site->line;
  finding.buffer = allocation.region.name;
  report_.add_advice(std::move(finding));
}

}  // namespace wg::runtime
