#pragma once

#include <map>

#include "kernel/record.hpp"

namespace wg {

struct SiteCounts {
  const char* buffer = "";
  std::int64_t requests = 0;
  std::int64_t lanes = 0;
  std::int64_t cost = 0;  ///< sectors or wavefronts
  std::int64_t least = 0;
  std::int64_t lanes_taking = 0;  ///< this and the rest: at a branch
  std::int64_t warps_taking = 0;
  std::int64_t warps_divergent = 0;

  SiteCounts& operator+=(const SiteCounts& other) {
    buffer = other.buffer;
    requests += other.requests;
    lanes += other.lanes;
    cost += other.cost;
    least += other.least;
    lanes_taking += other.lanes_taking;
    warps_taking += other.warps_taking;
    warps_divergent += other.warps_divergent;
    return *this;
  }
  double a_request(std::int64_t sum) const {
    return requests == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(requests);
  }
};

/// Sums over some blocks of one launch.
struct Counts {
  std::int64_t blocks = 0;
  std::int64_t warps = 0;
  std::int64_t threads = 0;
  std::int64_t idle_threads = 0;  ///< that store nothing to global memory
  std::map<Site, SiteCounts> sites;

  Counts& operator+=(const Counts& other) {
    blocks += other.blocks;
    warps += other.warps;
    threads += other.threads;
    idle_threads += other.idle_threads;
    for (const auto& [site, counts] : other.sites) sites[site] += counts;
    return *this;
  }
  SiteCounts total(Action action) const {
    SiteCounts sum;
    for (const auto& [site, counts] : sites) {
      if (site.action == action) sum += counts;
    }
    return sum;
  }
  double share_of_warps(std::int64_t count) const {
    return warps == 0 ? 0 : static_cast<double>(count) / static_cast<double>(warps);
  }
};

}  // namespace wg
