#pragma once

#include <gmock/gmock.h>

#include "observers/counter.hpp"
#include "support/plans.hpp"

namespace wg {

inline std::filesystem::path sound_kernel(const std::string& name) {
  return "data/kernels/sound/" + name + ".cu";
}

/// Over all of the plan's launches.
inline Counts count_plan(const Plan& plan) {
  DeviceMemory memory(plan);
  Counts counts;
  for (int pass = 0; pass < plan.passes(); ++pass) {
    const PreparedLaunch launch(plan, pass, memory);
    Counter counter(launch);
    Observer* const observer = &counter;
    EXPECT_TRUE(run_launch(launch, {&observer, 1}));
    counts += counter.counts();
  }
  return counts;
}

inline std::vector<std::pair<Place, SiteCounts>> branches_of(const Counts& counts) {
  std::vector<std::pair<Place, SiteCounts>> branches;
  for (const auto& [site, figures] : counts.sites) {
    if (site.action == Action::Branch) branches.emplace_back(site.place, figures);
  }
  return branches;
}

/// The number of the line of `text` that has `mark`.
inline int line_with(const std::string& text, const std::string& mark) {
  const std::size_t at = text.find(mark);
  EXPECT_NE(at, std::string::npos) << mark;
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
}

}  // namespace wg
