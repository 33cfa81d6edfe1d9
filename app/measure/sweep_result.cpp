#include "measure/sweep_result.hpp"

#include <fmt/core.h>

namespace wg {

const SweepRow* fastest_row(const SweepResult& result) {
  const SweepRow* found = nullptr;
  for (const SweepRow& row : result.rows) {
    if (!row.may_win()) continue;
    if (found == nullptr || row.time.median_ms < found->time.median_ms) found = &row;
  }
  return found;
}

const SweepRow* slowest_row(const SweepResult& result) {
  const SweepRow* found = nullptr;
  for (const SweepRow& row : result.rows) {
    if (row.time.samples == 0) continue;
    if (found == nullptr || row.time.median_ms > found->time.median_ms) found = &row;
  }
  return found;
}

std::string why_pair_is_unchecked(const SweepRow& a, const SweepRow& b) {
  for (const auto& [name, row] : {std::pair{"A", &a}, {"B", &b}}) {
    if (row->is_sound() || row->why_unchecked.empty()) continue;
    return fmt::format("{} may have faults, since {}", name, row->why_unchecked);
  }
  return "";
}

}  // namespace wg
