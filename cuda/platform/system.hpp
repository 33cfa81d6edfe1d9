// Small questions to the operating system, and requests of it.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>

namespace wg {

/// As in this system's kernels, and in the programs that nvcc builds here.
constexpr int long_bytes = sizeof(long);

/// As its maker gives it. Empty if that is not known.
std::string processor_name();
/// The cores that this process may run on.
int usable_cores();
std::uint64_t physical_memory_bytes();
/// The physical memory, or less if this process or its container has a limit.
std::uint64_t usable_memory_bytes();
std::string host_name();
std::tm local_time(std::time_t time);

/// Comes first in `main`. On Windows, joins the console of the command that started this, if any.
void prepare_console();
/// Where this was started from Explorer, and so has nowhere to print, shows the text in a box.
void show_last_words(const std::string& text);
bool is_error_stream_a_terminal();
/// Whether standard input is a file or a pipe, and not a terminal or an empty device.
bool is_input_redirected();
bool has_display();

/// As one word of a command in this system's shell.
std::string shell_quoted(const std::string& word);

/// No other running thread has it, in any process.
int thread_number();
/// Makes the calling thread give way to the window and to timed work.
void yield_to_other_threads();
/// From now on, an allocation that would pass this fails.
void limit_own_memory(std::uint64_t bytes);
/// Hands memory that has been freed back to the system. The C library would keep it for reuse.
void release_free_memory();
/// Does nothing if the user has set that variable.
void set_environment_default(const char* name, const char* value);

/// "scale(float*)" for "_Z5scalePf". Any text that is not such a symbol is returned as it is.
std::string demangled_symbol(const std::string& symbol);

}  // namespace wg
