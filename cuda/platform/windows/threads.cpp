// The linker sends the start of every `std::thread` here, since GCC 15's own way has two faults.
// It reads the new thread's handle from memory that the thread frees as it ends. And it frees a
// thread's variables before OpenMP has ended its team, which then uses them. A pthread has neither.
#include <pthread.h>

#include "platform/windows/win32.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___gthr_win32_create(HANDLE* handle, void* (*body)(void*), void* argument) {
  pthread_t thread{};
  if (const int error = pthread_create(&thread, nullptr, body, argument)) return error;
  DuplicateHandle(GetCurrentProcess(), pthread_gethandle(thread), GetCurrentProcess(), handle, 0,
                  FALSE, DUPLICATE_SAME_ACCESS);
  pthread_detach(thread);
  return 0;
}
