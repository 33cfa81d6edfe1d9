// What the runtime library asks of the system, inside a program's own process.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace wg {

constexpr std::chrono::milliseconds busy_period{250};
constexpr std::int64_t guard_page_bytes = 4096;

enum class PageAccess : std::uint8_t { None, Read, ReadAndWrite };

/// Puts a part of a shared file at `address`. Only one that `replaces` may go over the
/// program's own memory, and Windows refuses that.
bool map_file_at(int file, std::uint64_t offset, std::uint64_t address, std::uint64_t bytes,
                 bool replaces);
bool set_page_access(std::uint64_t address, std::uint64_t bytes, PageAccess access);

/// Each of these is called in a signal handler or its like, where `current_place_in_handler` gives
/// the place of the thread concerned.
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

/// One of `ProcessRequest::descriptors`, by its number from 3 on. Safe in a signal handler.
int inherited_file(int number);
/// Whether it has tried to read past the end of its standard input. Likewise.
bool has_input_ended();
/// Has a line of its output end as it does on Linux.
void keep_line_ends();
/// Keeps an inherited file from the programs that this one starts.
void keep_from_children(int file);
void make_standard_input(int file);
/// Has `in_child` called in every copy that `fork` makes of this process.
void on_fork(void (*in_child)());
/// The value of an environment variable, which is removed. Empty where there is none.
std::string take_environment(const char* name);

/// For an executable that was started by hand: starts it again, under `warpglass run`.
[[noreturn]] void restart_under_warpglass(int argc, char** argv);

}  // namespace wg
