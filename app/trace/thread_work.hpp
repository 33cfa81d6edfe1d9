// How the work of a plan is shared among its threads.
#pragma once

#include <stop_token>

#include "core/plan.hpp"
#include "emulator/observer.hpp"

namespace wg {

/// Over all launches. An access is one thread's load, store or atomic in global memory.
struct ThreadWork {
  std::int64_t threads = 0;
  std::int64_t working_threads = 0;  ///< that make any access
  std::int64_t accesses = 0;
  std::int64_t requests = 0;    ///< each is the accesses that a warp makes together
  std::int64_t most_loads = 0;  ///< this and the next: of any one thread
  std::int64_t most_accesses = 0;
  int busiest_pass = 0;  ///< this and the next: where that thread made its last
  Place busiest_place;
  std::int64_t most_atomics = 0;  ///< on any one address, in shared memory too

  double lanes_per_request() const {
    return static_cast<double>(accesses) / static_cast<double>(std::max<std::int64_t>(requests, 1));
  }
};

/// Adds the launch number `pass` to `work`, which must outlive it.
std::unique_ptr<Observer> work_counter(const Launch& launch, int pass, ThreadWork& work);

/// Runs every launch in the emulator. The figures mean nothing once asked to stop.
ThreadWork measure_work(const Plan& plan, const std::stop_token& stop);

}  // namespace wg
