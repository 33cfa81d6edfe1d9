// clocks.def gives a program these in place of the system's, to notice when it times something.
#include <atomic>
#include <ctime>

#include "platform/program/own_process.hpp"
#include "platform/windows/win32.hpp"

namespace wg {
namespace {

std::atomic<void (*)()> clock_watcher = nullptr;

void note_clock_read() {
  if (const auto watcher = clock_watcher.exchange(nullptr)) watcher();
}

}  // namespace

void watch_next_clock_read(void (*on_read)()) {
  clock_watcher = on_read;
}

}  // namespace wg

extern "C" {

BOOL watched_counter(LARGE_INTEGER* count) {
  wg::note_clock_read();
  return QueryPerformanceCounter(count);
}

void watched_file_time(FILETIME* time) {
  wg::note_clock_read();
  GetSystemTimePreciseAsFileTime(time);
}

std::clock_t watched_clock() {
  wg::note_clock_read();
  return std::clock();
}

double omp_get_wtime() {
  LARGE_INTEGER count{};
  LARGE_INTEGER per_second{};
  watched_counter(&count);
  QueryPerformanceFrequency(&per_second);
  return static_cast<double>(count.QuadPart) / static_cast<double>(per_second.QuadPart);
}
}
