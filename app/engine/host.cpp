#include "engine/host.hpp"

#include <omp.h>

#include <cstring>
#include <vector>

#include "engine/statistics.hpp"
#include "platform/system.hpp"

namespace wg {

namespace {

/// A thread that spins at a barrier takes the core from the one that it waits for, wherever other
/// programs are busy. The priority puts this before the OpenMP runtime's own start.
[[gnu::constructor(101)]] void wait_without_spinning() {
  set_environment_default("OMP_WAIT_POLICY", "passive");
}

std::string read_cpu_name() {
  std::string name = processor_name();
  name = name.substr(0, name.find(" @"));
  for (const std::string_view mark : {"(R)", "(R)", "(TM)"}) {
    if (const auto at = name.find(mark); at != std::string::npos) name.erase(at, mark.size());
  }
  return name.empty() ? "CPU" : name;
}

}  // namespace

const std::string& cpu_name() {
  static const std::string name = read_cpu_name();
  return name;
}

int cpu_threads() {
  return std::min(omp_get_max_threads(), omp_get_thread_limit());
}

std::string threads_text(int threads) {
  return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

void copy_in_parallel(void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t chunk = std::size_t{1} << 20;
#pragma omp parallel for if (bytes > 2 * chunk)
  for (std::size_t at = 0; at < bytes; at += chunk) {
    std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at,
                std::min(chunk, bytes - at));
  }
}

double measure_host_copy_gb_s() {
  constexpr std::size_t bytes = std::size_t{128} << 20;
  const std::vector<char> from(bytes, 1);
  std::vector<char> to(bytes);
  std::vector<double> times_ms(5);
  for (double& time_ms : times_ms) {
    const auto start = Clock::now();
    copy_in_parallel(to.data(), from.data(), bytes);
    time_ms = ms_since(start);
  }
  return 2e-6 * bytes / summarize(times_ms).median_ms;
}

}  // namespace wg
