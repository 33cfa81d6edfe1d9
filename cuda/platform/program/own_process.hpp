// What the runtime library asks of the system, inside a program's own process.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace wg {

constexpr std::chrono::milliseconds busy_period{250};
constexpr std::int64_t guard_page_bytes = 4096;

enum class PageAccess : std::uint8_t { None, Read, ReadAndWrite };

/// Puts a part of a shared file at `address`. Unless it `replaces`, nothing may be there yet.
bool map_file_at(int file, std::uint64_t offset, std::uint64_t address, std::uint64_t bytes,
                 bool replaces);
bool set_page_access(std::uint64_t address, std::uint64_t bytes, PageAccess access);

/// Each of these is called in a signal handler, on the thread concerned.
struct ProcessWatchers {
  /// The program used a page that it may not. True if that is mended, and it can try again.
  bool (*on_forbidden_page)(std::uint64_t address, bool is_write);
  /// It is about to die. `address` is 0 unless an access to memory was the cause.
  void (*on_crash)(std::uint64_t address, bool is_write);
  /// It has used `busy_period` more of CPU time. Null for no such calls.
  void (*on_busy)();
};
void watch_process(const ProcessWatchers& watchers);

/// Has `on_read` called once, when the program's own code next reads a clock.
void watch_next_clock_read(void (*on_read)());
/// The CPU time that this thread has used. Reading it does not count as reading a clock.
double thread_cpu_ms();

/// Keeps an inherited file from the programs that this one starts.
void keep_from_children(int file);
void make_standard_input(int file);
/// Has `in_child` called in every copy that `fork` makes of this process.
void on_fork(void (*in_child)());
/// The value of an environment variable, which is removed. Empty where there is none.
std::string take_environment(const char* name);

/// The warpglass program that belongs to the runtime library.
std::string warpglass_beside_library();
/// A path that starts this executable, where it was started as `first_argument`.
std::string path_to_self(const char* first_argument);
/// Replaces this process. It returns only if that fails.
void become(const std::vector<std::string>& command);

}  // namespace wg
