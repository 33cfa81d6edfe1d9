#include "session/timeline_totals.hpp"

#include <algorithm>

namespace wg {
namespace {

double covered_ms(std::span<const TimelineEvent> events,
                  std::initializer_list<TimelineEvent::Kind> kinds) {
  std::vector<std::pair<double, double>> spans;
  for (const TimelineEvent& event : events) {
    if (std::ranges::count(kinds, event.kind) > 0) spans.emplace_back(event.start_ms, event.end_ms);
  }
  std::ranges::sort(spans);
  double total_ms = 0;
  double reached_ms = 0;
  for (const auto& [start_ms, end_ms] : spans) {
    total_ms += std::max(end_ms - std::max(start_ms, reached_ms), 0.0);
    reached_ms = std::max(reached_ms, end_ms);
  }
  return total_ms;
}

}  // namespace

TimelineTotals totals_of(std::span<const TimelineEvent> events) {
  using enum TimelineEvent::Kind;
  TimelineTotals totals{covered_ms(events, {Launch}), covered_ms(events, {Upload}),
                        covered_ms(events, {Download}), covered_ms(events, {Upload, Download})};
  totals.overlap_ms = -covered_ms(events, {Launch, Upload, Download});
  for (const TimelineEvent& event : events) {
    if (event.kind == Launch || event.kind == Upload || event.kind == Download)
      totals.overlap_ms += event.time_ms();
    totals.whole_ms = std::max(totals.whole_ms, event.end_ms);
  }
  return totals;
}

}  // namespace wg
