#pragma once

#include <stop_token>

#include "core/plan.hpp"
#include "emulator/device_memory.hpp"
#include "model/estimate.hpp"

namespace wg::runtime {

struct LaunchTime {
  double time_ms = 0;
  Limit bound = Limit::Launch;
  std::string reason;
};

/// The estimated times of one kernel's launches. An estimate costs more than a small launch does,
/// so only some launches get their own: the first few dozen that differ, and launches 2, 4, 8 and
/// so on. Any other takes the time of the most similar one.
class LaunchTimes {
 public:
  /// `memory` is as it is before the launch.
  LaunchTime time_of(const Plan& plan, const DeviceMemory& memory, const Card& card,
                     const std::stop_token& stop);

 private:
  struct Known {
    Launch launch;
    LaunchTime time;
  };

  std::vector<Known> known_;
  std::uint64_t launch_count_ = 0;
};

}  // namespace wg::runtime
