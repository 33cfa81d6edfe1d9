// Where a program's estimated time goes.
#pragma once

#include <span>

#include "runtime/program_history.hpp"

namespace wg {

/// Each is the time during which at least one such piece of work runs.
struct TimelineTotals {
  double kernel_ms = 0;
  double upload_ms = 0;
  double download_ms = 0;
  double copy_ms = 0;     ///< in either direction between the host and the device
  double overlap_ms = 0;  ///< how much longer these would take one after another
  double whole_ms = 0;    ///< from the first event to the last
};

TimelineTotals totals_of(std::span<const TimelineEvent> events);

}  // namespace wg
