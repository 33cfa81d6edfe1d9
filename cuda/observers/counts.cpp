#include "observers/counts.hpp"

namespace wg {

SiteCounts& SiteCounts::operator+=(const SiteCounts& other) {
  if (buffer.empty() || other.first_block < first_block) {
    buffer = other.buffer;
    first_block = other.first_block;
  }
  requests += other.requests;
  lanes += other.lanes;
  cost += other.cost;
  least += other.least;
  lanes_taking += other.lanes_taking;
  warps_taking += other.warps_taking;
  warps_divergent += other.warps_divergent;
  return *this;
}

Counts& Counts::operator+=(const Counts& other) {
  blocks += other.blocks;
  warps += other.warps;
  threads += other.threads;
  idle_threads += other.idle_threads;
  for (const auto& [site, counts] : other.sites) sites[site] += counts;
  return *this;
}

SiteCounts Counts::total(Action action) const {
  SiteCounts sum;
  for (const auto& [site, counts] : sites) {
    if (site.action == action) sum += counts;
  }
  return sum;
}

}  // namespace wg
