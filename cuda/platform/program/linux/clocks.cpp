// Stands in front of the C library's clocks, to notice when the program times something.
#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/time.h>

#include <atomic>
#include <ctime>
#include <string_view>

#include "platform/program/own_process.hpp"

namespace wg {
namespace {

// The type of this parameter differs between versions of the C library.
template <class Zone>
Zone second_parameter(int (*)(timeval*, Zone));
using TimeZone = decltype(second_parameter(gettimeofday));

std::atomic<void (*)()> clock_watcher = nullptr;

template <class Function>
Function* hidden_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int read_system_clock(clockid_t clock, timespec* time) {
  static auto* const original = hidden_function<int(clockid_t, timespec*)>("clock_gettime");
  return original(clock, time);
}

/// Libraries such as OpenMP's read clocks for their own ends. `std::chrono` does it for the
/// program.
bool reads_for_program(const void* caller) {
  Dl_info module{};
  Dl_info executable{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* in_executable = reinterpret_cast<const void*>(getauxval(AT_PHDR));
  if (dladdr(caller, &module) == 0 || dladdr(in_executable, &executable) == 0) return false;
  return module.dli_fbase == executable.dli_fbase ||
         std::string_view(module.dli_fname).find("libstdc++") != std::string_view::npos;
}

void note_clock_read(const void* caller) {
  if (clock_watcher.load(std::memory_order_relaxed) == nullptr || !reads_for_program(caller))
    return;
  if (const auto watcher = clock_watcher.exchange(nullptr)) watcher();
}

}  // namespace

void watch_next_clock_read(void (*on_read)()) {
  clock_watcher = on_read;
}

double thread_cpu_ms() {
  timespec time{};
  read_system_clock(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace wg

extern "C" {

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  wg::note_clock_read(__builtin_return_address(0));
  return wg::read_system_clock(clock, time);
}

int gettimeofday(timeval* time, wg::TimeZone zone) noexcept {
  static auto* const original = wg::hidden_function<int(timeval*, wg::TimeZone)>("gettimeofday");
  wg::note_clock_read(__builtin_return_address(0));
  return original(time, zone);
}

double omp_get_wtime() noexcept {
  wg::note_clock_read(__builtin_return_address(0));
  timespec time{};
  wg::read_system_clock(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

clock_t clock() noexcept {
  static auto* const original = wg::hidden_function<clock_t()>("clock");
  wg::note_clock_read(__builtin_return_address(0));
  return original();
}
}
