#include "platform/system.hpp"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <bit>

#include "platform/windows/win32.hpp"

namespace wg {

std::string processor_name() {
  std::array<char, 128> name{};
  DWORD size = name.size();
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
               "ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &size);
  std::string text = name.data();
  return text.erase(text.find_last_not_of(' ') + 1);
}

int usable_cores() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return std::max(std::popcount(own), 1);
}

std::uint64_t physical_memory_bytes() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

std::uint64_t usable_memory_bytes() {
  return physical_memory_bytes();
}

std::string host_name() {
  std::array<char, 256> name{};
  DWORD size = name.size();
  GetComputerNameExA(ComputerNameDnsHostname, name.data(), &size);
  return name.data();
}

std::tm local_time(std::time_t time) {
  std::tm local{};
  localtime_s(&local, &time);
  return local;
}

bool has_display() {
  return true;
}

std::string shell_quoted(const std::string& word) {
  constexpr const char* safe =
      R"(abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./:\)";
  if (!word.empty() && word.find_first_not_of(safe) == std::string::npos) return word;
  // This is for the Command Prompt, which would put a variable in place of %NAME% even in quotes.
  std::string quoted = "\"";
  for (const char letter : word + '\0') {
    const bool ends_quotes = letter == '"' || letter == '%' || letter == '\0';
    if (ends_quotes) quoted.append(quoted.size() - 1 - quoted.find_last_not_of('\\'), '\\');
    quoted += letter == '%'   ? R"("^%")"
              : letter == '"' ? R"("")"
              : ends_quotes   ? R"(")"
                              : std::string(1, letter);
  }
  return quoted;
}

int thread_number() {
  return static_cast<int>(GetCurrentThreadId());
}

void yield_to_other_threads() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

void limit_own_memory(std::uint64_t bytes) {
  // The job must stay open for as long as this process lives.
  AssignProcessToJobObject(handle_of(make_job(JOB_OBJECT_LIMIT_PROCESS_MEMORY, bytes).release()),
                           GetCurrentProcess());
}

void release_free_memory() {
  _heapmin();
}

void set_environment_default(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

}  // namespace wg
