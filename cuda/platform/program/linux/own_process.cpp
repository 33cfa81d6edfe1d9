#include "platform/program/own_process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <vector>

namespace wg {
namespace {

ProcessWatchers process_watchers{};

void* pointer_to(std::uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

bool was_write([[maybe_unused]] const void* context) {
#ifdef __x86_64__
  constexpr int write_bit = 2;
  return (static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & write_bit) != 0;
#else
  return false;
#endif
}

void on_fatal_signal(int number, siginfo_t* about, void* context) {
  const int saved_errno = errno;
  const bool is_access = number == SIGSEGV && about->si_code > 0;
  const auto address = is_access ? reinterpret_cast<std::uint64_t>(about->si_addr) : 0;
  if (is_access && about->si_code == SEGV_ACCERR &&
      process_watchers.on_forbidden_page(address, was_write(context))) {
    errno = saved_errno;
    return;
  }
  signal(number, SIG_DFL);
  process_watchers.on_crash(address, is_access && was_write(context));
  raise(number);
}

void on_cpu_timer(int /*number*/) {
  const int saved_errno = errno;
  process_watchers.on_busy();
  errno = saved_errno;
}

std::string warpglass_beside_library() {
  Dl_info library{};
  dladdr(&process_watchers, &library);
  std::error_code error;
  // The library is in lib/warpglass. The program is beside lib in a build, and in bin once
  // installed.
  const std::filesystem::path root = std::filesystem::canonical(library.dli_fname, error)
                                         .parent_path()
                                         .parent_path()
                                         .parent_path();
  const std::filesystem::path installed = root / "bin/warpglass";
  return std::filesystem::exists(installed, error) ? installed : root / "warpglass";
}

/// A path that starts this executable, where it was started as `first_argument`.
std::string path_to_self(const char* first_argument) {
  std::error_code error;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", error);
  const std::filesystem::path given = first_argument;
  return given.has_parent_path() && std::filesystem::equivalent(given, self, error) ? given : self;
}

}  // namespace

bool map_file_at(int file, std::uint64_t offset, std::uint64_t address, std::uint64_t bytes,
                 bool replaces) {
  const int flags = MAP_SHARED | MAP_NORESERVE | (replaces ? MAP_FIXED : MAP_FIXED_NOREPLACE);
  void* const wanted = pointer_to(address);
  if (mmap(wanted, bytes, PROT_READ | PROT_WRITE, flags, file, static_cast<off_t>(offset)) !=
      wanted) {
    return false;
  }
  madvise(wanted, bytes, MADV_DONTDUMP);
  return true;
}

bool set_page_access(std::uint64_t address, std::uint64_t bytes, PageAccess access) {
  const int rights = access == PageAccess::None   ? PROT_NONE
                     : access == PageAccess::Read ? PROT_READ
                                                  : PROT_READ | PROT_WRITE;
  return mprotect(pointer_to(address), bytes, rights) == 0;
}

void watch_process(const ProcessWatchers& watchers) {
  process_watchers = watchers;
  // A handler needs a stack of its own where the program has used up the ordinary one.
  static std::array<char, std::size_t{256} << 10> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaddset(&action.sa_mask, SIGPROF);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
    sigaction(number, &action, nullptr);
  }
  if (watchers.on_busy == nullptr) return;
  action.sa_handler = on_cpu_timer;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  // Unlike a timer of setitimer, this one is not passed on to a program that replaces this one.
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGPROF;
  timer_t timer{};
  const timespec period{0, std::chrono::nanoseconds(busy_period).count()};
  const itimerspec repeated{period, period};
  if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0) {
    timer_settime(timer, 0, &repeated, nullptr);
  }
}

int inherited_file(int number) {
  return number;
}

bool has_input_ended() {
  return feof_unlocked(stdin) != 0;
}

void keep_line_ends() {}

void keep_from_children(int file) {
  fcntl(file, F_SETFD, FD_CLOEXEC);
}

void make_standard_input(int file) {
  dup2(file, STDIN_FILENO);
  close(file);
}

void on_fork(void (*in_child)()) {
  pthread_atfork(nullptr, nullptr, in_child);
}

std::string take_environment(const char* name) {
  const char* value = std::getenv(name);
  std::string text = value != nullptr ? value : "";
  unsetenv(name);
  return text;
}

void restart_under_warpglass(int argc, char** argv) {
  std::vector<std::string> command{warpglass_beside_library(), "run", path_to_self(argv[0]), "--"};
  command.insert(command.end(), argv + 1, argv + argc);
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execv(words[0], words.data());
  std::fprintf(stderr, "This program runs in warpglass's emulator, but %s cannot be started: %s\n",
               command[0].c_str(), std::strerror(errno));
  std::_Exit(127);
}

}  // namespace wg
