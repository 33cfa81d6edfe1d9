#include "platform/program/own_process.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstdio>
#include <span>
#include <sstream>

#include "platform/program/windows/frames.hpp"

namespace wg {
namespace {

ProcessWatchers process_watchers{};

void* pointer_to(std::uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

LONG WINAPI on_exception(EXCEPTION_POINTERS* about) {
  const EXCEPTION_RECORD& record = *about->ExceptionRecord;
  constexpr std::array fatal{STATUS_ACCESS_VIOLATION,       STATUS_STACK_OVERFLOW,
                             STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_INTEGER_OVERFLOW,
                             STATUS_ILLEGAL_INSTRUCTION,    STATUS_BREAKPOINT};
  if (std::ranges::find(fatal, record.ExceptionCode) == fatal.end())
    return EXCEPTION_CONTINUE_SEARCH;
  const bool is_access = record.ExceptionCode == STATUS_ACCESS_VIOLATION;
  const std::uint64_t address = is_access ? record.ExceptionInformation[1] : 0;
  const bool is_write = is_access && record.ExceptionInformation[0] == EXCEPTION_WRITE_FAULT;
  return as_if_at(CallFrames(*about->ContextRecord), [&] {
    if (is_access && process_watchers.on_forbidden_page(address, is_write))
      return EXCEPTION_CONTINUE_EXECUTION;
    process_watchers.on_crash(address, is_write);
    TerminateProcess(GetCurrentProcess(), record.ExceptionCode);
    return EXCEPTION_CONTINUE_SEARCH;
  });
}

void on_abort(int /*signal*/) {
  process_watchers.on_crash(0, false);
  TerminateProcess(GetCurrentProcess(), aborted_status);
}

std::chrono::microseconds cpu_time_of(auto get_times, HANDLE whose) {
  std::array<FILETIME, 4> times{};  // when it began and ended, in the kernel, and outside it
  get_times(whose, times.data(), &times[1], &times[2], &times[3]);
  const auto tenths = [](FILETIME time) { return std::bit_cast<std::int64_t>(time); };
  return std::chrono::microseconds((tenths(times[2]) + tenths(times[3])) / 10);
}

DWORD WINAPI watch_main_thread(HANDLE thread) {
  for (std::chrono::microseconds told{};; Sleep(busy_period.count() / 4)) {
    for (; cpu_time_of(GetProcessTimes, GetCurrentProcess()) - told >= busy_period;
         told += busy_period) {
      CONTEXT context{.ContextFlags = CONTEXT_FULL};
      SuspendThread(thread);
      GetThreadContext(thread, &context);
      const CallFrames frames(context);
      ResumeThread(thread);
      as_if_at(frames, process_watchers.on_busy);
    }
  }
}

}  // namespace

bool map_file_at(int file, std::uint64_t offset, std::uint64_t address, std::uint64_t bytes,
                 bool replaces) {
  if (replaces) return false;
  const std::uint64_t skew = address % view_alignment;
  void* const start = pointer_to(address - skew);
  UnmapViewOfFile(start);  // that of freed memory, whose address is now used again
  return MapViewOfFileEx(handle_of(file), FILE_MAP_WRITE, (offset - skew) >> 32,
                         static_cast<DWORD>(offset - skew), skew + bytes, start) == start &&
         VirtualAlloc(start, skew + bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

bool set_page_access(std::uint64_t address, std::uint64_t bytes, PageAccess access) {
  const DWORD rights = access == PageAccess::None   ? PAGE_NOACCESS
                       : access == PageAccess::Read ? PAGE_READONLY
                                                    : PAGE_READWRITE;
  DWORD before = 0;
  return VirtualProtect(pointer_to(address), bytes, rights, &before);
}

void watch_process(const ProcessWatchers& watchers) {
  process_watchers = watchers;
  // A handler needs some stack where the program has used up the rest.
  ULONG spare_stack = 256 << 10;
  SetThreadStackGuarantee(&spare_stack);
  AddVectoredExceptionHandler(0, on_exception);
  std::signal(SIGABRT, on_abort);
  _set_error_mode(_OUT_TO_STDERR);  // a failed `assert` shows no box
  if (watchers.on_busy == nullptr) return;
  CreateThread(nullptr, 0, watch_main_thread,
               OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId()), 0, nullptr);
}

double thread_cpu_ms() {
  return std::chrono::duration<double, std::milli>(cpu_time_of(GetThreadTimes, GetCurrentThread()))
      .count();
}

int inherited_file(int number) {
  static const auto handles = [] {
    std::array<int, 8> all{};
    std::istringstream numbers(take_environment(descriptors_variable));
    for (int& handle : std::span(all).subspan(3)) numbers >> handle;
    return all;
  }();
  return handles.at(number);
}

bool has_input_ended() {
  return std::feof(stdin) != 0;
}

void keep_line_ends() {
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

void keep_from_children(int file) {
  SetHandleInformation(handle_of(file), HANDLE_FLAG_INHERIT, 0);
}

void make_standard_input(int file) {
  const int opened = _open_osfhandle(file, _O_RDONLY | _O_TEXT);
  _dup2(opened, _fileno(stdin));
  _close(opened);
}

void on_fork(void (* /*in_child*/)()) {}

std::string take_environment(const char* name) {
  const char* value = std::getenv(name);
  std::string text = value != nullptr ? value : "";
  _putenv_s(name, "");
  return text;
}

void restart_under_warpglass(int /*argc*/, char** /*argv*/) {
  std::fputs("This program runs in warpglass's emulator. Start it with `warpglass run`.\n", stderr);
  std::_Exit(127);
}

}  // namespace wg
