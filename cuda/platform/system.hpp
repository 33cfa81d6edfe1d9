// Small questions to the operating system, and requests of it.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>

namespace wg {

/// As its maker gives it. Empty if that is not known.
std::string processor_name();
/// The cores that this process may run on.
int usable_cores();
std::uint64_t physical_memory_bytes();
/// The physical memory, or less if this process or its container has a limit.
std::uint64_t usable_memory_bytes();
std::string host_name();
std::tm local_time(std::time_t time);

bool is_error_stream_a_terminal();
/// Whether standard input is a file or a pipe, and not a terminal or an empty device.
bool is_input_redirected();
bool has_x11_display();
bool has_display();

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
