// The CPU as a place to run: its name, its threads and its clock.
#pragma once

#include <chrono>
#include <string>

namespace wg {

using Clock = std::chrono::steady_clock;

inline double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

const std::string& cpu_name();
/// What OpenMP would use, so OMP_NUM_THREADS and the affinity mask count.
int cpu_threads();
/// "1 thread", "8 threads".
std::string threads_text(int threads);

void copy_in_parallel(void* to, const void* from, std::size_t bytes);
/// Bytes read and written by a copy too large for the caches, on all threads.
double measure_host_copy_gb_s();

/// For a thread that catches what is no `std::exception`.
constexpr const char* unknown_failure = "an error of an unknown kind";

}  // namespace wg
