#include "platform/system.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <limits>

namespace wg {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// A group is also bound by the limit of every group above it.
std::uint64_t group_bytes(const std::string& root, std::string group, const char* file) {
  std::uint64_t least = unlimited;
  for (;; group.erase(group.rfind('/'))) {
    std::uint64_t bytes = 0;
    if (std::ifstream(root + group + file) >> bytes) least = std::min(least, bytes);
    if (!group.starts_with('/')) return least;
  }
}

std::uint64_t cgroup_bytes() {
  std::uint64_t least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(std::min(line.find('/'), line.size()));
    if (line.starts_with("0::")) {
      least = std::min(least, group_bytes("/sys/fs/cgroup", group, "/memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least =
          std::min(least, group_bytes("/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes"));
    }
  }
  return least;
}

std::uint64_t process_bytes(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : unlimited;
}

}  // namespace

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (!line.starts_with("model name") || colon == std::string::npos) continue;
    if (std::string name = line.substr(colon + 2); name != "unknown") return name;
  }
  return "";
}

int usable_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::max(CPU_COUNT(&cores), 1);
}

std::uint64_t physical_memory_bytes() {
  const long pages = sysconf(_SC_PHYS_PAGES);
  return pages > 0 ? static_cast<std::uint64_t>(pages) * sysconf(_SC_PAGESIZE) : unlimited;
}

std::uint64_t usable_memory_bytes() {
  return std::min({physical_memory_bytes(), cgroup_bytes(), process_bytes(RLIMIT_AS),
                   process_bytes(RLIMIT_DATA)});
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::tm local_time(std::time_t time) {
  std::tm local{};
  localtime_r(&time, &local);
  return local;
}

void prepare_console() {}

void show_last_words(const std::string& /*text*/) {}

bool is_error_stream_a_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

bool is_input_redirected() {
  struct stat about{};
  return fstat(STDIN_FILENO, &about) == 0 && (S_ISREG(about.st_mode) || S_ISFIFO(about.st_mode));
}

bool has_display() {
  return std::getenv("DISPLAY") != nullptr;
}

std::string shell_quoted(const std::string& word) {
  constexpr const char* safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.,/:";
  if (!word.empty() && word.find_first_not_of(safe) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

int thread_number() {
  return static_cast<int>(syscall(SYS_gettid));
}

void yield_to_other_threads() {
  setpriority(PRIO_PROCESS, thread_number(), 10);  // on Linux, a property of the thread
}

void limit_own_memory(std::uint64_t bytes) {
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_DATA, &limit);
}

void release_free_memory() {
  malloc_trim(0);
}

void set_environment_default(const char* name, const char* value) {
  setenv(name, value, /*replace=*/0);
}

}  // namespace wg
