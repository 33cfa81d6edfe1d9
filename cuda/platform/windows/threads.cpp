// The linker sends the start of every `std::thread` here, since GCC 15's own way has two faults.
// It reads the new thread's handle from memory that the thread frees as it ends. And it frees a
// thread's variables before OpenMP has ended its team, which then uses them. A pthread has neither.
#include <pthread.h>

#include <memory>

#include "platform/windows/win32.hpp"

namespace {

struct ThreadStart {
  void* (*body)(void*);
  void* argument;
  HANDLE is_detached;
};

/// A pthread that ends while it is being detached is freed twice, so this waits for that first.
void* run_once_detached(void* given) {
  const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(given));
  WaitForSingleObject(wg::handle_of(wg::owned(start->is_detached)), INFINITE);
  return start->body(start->argument);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___gthr_win32_create(HANDLE* handle, void* (*body)(void*), void* argument) {
  const auto copy_of = [](HANDLE original) {
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), original, GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    return copy;
  };
  const wg::UniqueFd is_detached = wg::make_event();
  auto* start = new ThreadStart{body, argument, copy_of(wg::handle_of(is_detached))};
  pthread_t thread{};
  if (const int error = pthread_create(&thread, nullptr, run_once_detached, start)) {
    CloseHandle(start->is_detached);
    delete start;
    return error;
  }
  *handle = copy_of(pthread_gethandle(thread));
  pthread_detach(thread);
  SetEvent(wg::handle_of(is_detached));
  return 0;
}
