#include "platform/supervisor/call_filter.hpp"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <array>
#include <memory>
#include <sstream>

#include "platform/linux/supervisor_link.hpp"

namespace wg {
namespace {

/// These reach only the process itself, files that it has open, or paths that Landlock checks. A
/// call that is not named in this file fails as if the kernel lacked it, so new ones are safe.
constexpr const char* harmless_calls =
    // Open files
    "read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close "
    "close_range dup dup2 dup3 pipe pipe2 fstat fstatfs fsync fdatasync ftruncate flock fadvise64 "
    "readahead sendfile splice tee copy_file_range fchdir getcwd umask memfd_create statfs "
    "sendto recvfrom sendmsg recvmsg shutdown getsockopt getsockname getpeername "
    // Waiting
    "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "epoll_pwait2 eventfd eventfd2 futex futex_waitv nanosleep clock_nanosleep pause sched_yield "
    "wait4 waitid restart_syscall "
    // Memory
    "brk mmap munmap mremap mprotect madvise msync mincore mlock mlock2 munlock mlockall "
    "munlockall membarrier get_mempolicy set_mempolicy mbind pkey_alloc pkey_free pkey_mprotect "
    // Its own signals and timers
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait "
    "sigaltstack signalfd signalfd4 alarm getitimer setitimer timer_create timer_settime "
    "timer_gettime timer_getoverrun timer_delete timerfd_create timerfd_settime timerfd_gettime "
    // Its own processes and threads
    "fork vfork exit exit_group arch_prctl set_tid_address set_robust_list rseq setpgid setrlimit "
    // Questions
    "getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid "
    "getresgid getgroups getrlimit getrusage getpriority getcpu getrandom times time gettimeofday "
    "clock_gettime clock_getres uname sysinfo sched_getaffinity sched_getparam sched_getscheduler "
    "sched_get_priority_max sched_get_priority_min";

/// These fail with "Operation not permitted", which tells a user more than "not implemented".
/// `setsid` is here because the supervisor knows the program's processes by their session.
constexpr const char* forbidden_calls =
    "socket connect bind listen ptrace process_vm_readv process_vm_writev setsid setpriority "
    "sched_setscheduler sched_setparam chown fchown lchown fchownat utime utimes futimesat";

using enum WatchedCall::Kind;
constexpr auto watched = std::to_array<WatchedCall>({
    {"open", Open, -1, 0},
    {"openat", Open, 0, 1},
    {"creat", Overwrite, -1, 0},
    {"truncate", Change, -1, 0},
    {"getdents", List, 0},
    {"getdents64", List, 0},
    {"stat", Look, -1, 0},
    {"lstat", Look, -1, 0},
    {"newfstatat", Look, 0, 1},
    {"statx", Look, 0, 1},
    {"access", Look, -1, 0},
    {"faccessat", Look, 0, 1},
    {"faccessat2", Look, 0, 1},
    {"readlink", Look, -1, 0},
    {"readlinkat", Look, 0, 1},
    {"chdir", Look, -1, 0},
    {"execve", Look, -1, 0},
    {"execveat", Look, 0, 1},
    {"mkdir", Look, -1, 0},
    {"mkdirat", Look, 0, 1},
    {"mknod", Look, -1, 0},
    {"mknodat", Look, 0, 1},
    {"rmdir", Look, -1, 0},
    {"unlink", Look, -1, 0},
    {"unlinkat", Look, 0, 1},
    {"symlink", Look, -1, 1},
    {"symlinkat", Look, 1, 2},
    // A call with two paths has two lines.
    {"rename", Look, -1, 0},
    {"rename", Look, -1, 1},
    {"renameat", Look, 0, 1},
    {"renameat", Look, 2, 3},
    {"renameat2", Look, 0, 1},
    {"renameat2", Look, 2, 3},
    {"link", Look, -1, 0},
    {"link", Look, -1, 1},
    {"linkat", Look, 0, 1},
    {"linkat", Look, 2, 3},
    // Landlock does not cover these.
    {"chmod", SetMode, -1, 0},
    {"fchmod", SetMode, 0},
    {"fchmodat", SetMode, 0, 1},
    {"utimensat", SetTimes, 0, 1},
    // It covers signals only from ABI 6.
    {"kill", SignalGroup},
    {"tkill", UseProcess},
    {"tgkill", UseProcess},
    {"rt_sigqueueinfo", UseProcess},
    {"rt_tgsigqueueinfo", UseProcess},
    {"sched_setaffinity", UseProcess},
});

scmp_arg_cmp has_bits(unsigned argument, std::uint64_t mask, std::uint64_t bits) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, bits};
}

/// The kernel ignores the upper half of an `int` argument, so the filter must too.
scmp_arg_cmp is_int(unsigned argument, std::uint64_t value) {
  return has_bits(argument, 0xffff'ffff, value);
}

class CallFilter {
 public:
  void add(std::uint32_t action, const char* name, std::initializer_list<scmp_arg_cmp> tests = {}) {
    const int number = seccomp_syscall_resolve_name(name);
    if (number < 0) return;  // this kind of processor has no such call
    check(seccomp_rule_add_array(context_.get(), action, number, tests.size(), tests.begin()));
  }

  void add_each(std::uint32_t action, const char* names) {
    std::istringstream list(names);
    for (std::string name; list >> name;) add(action, name.c_str());
  }

  void allow_if(const char* name, unsigned argument, std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) add(SCMP_ACT_ALLOW, name, {is_int(argument, value)});
  }

  void load() { check(seccomp_load(context_.get())); }

 private:
  static void check(int result) {
    errno = -result;
    if (result != 0) throw_with_errno("cannot filter system calls with seccomp");
  }

  std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ERRNO(ENOSYS)),
                                                  seccomp_release};
};

/// Before ABI 3, Landlock lets O_TRUNC empty a file that is not opened for writing.
void add_open(CallFilter& filter, std::uint32_t action, const WatchedCall& call) {
  const unsigned flags = call.path_argument + 1;
  filter.add(action, call.name, {has_bits(flags, O_TRUNC, 0)});
  for (const int mode : {O_WRONLY, O_RDWR}) {
    filter.add(action, call.name, {has_bits(flags, O_TRUNC | O_ACCMODE, O_TRUNC | mode)});
  }
}

void add_watched_calls(CallFilter& filter, bool shows_files, bool allows_truncate) {
  for (std::size_t index = 0; index < watched.size(); ++index) {
    const WatchedCall& call = watched[index];
    if (index > 0 && std::string_view(call.name) == watched[index - 1].name) continue;
    const bool is_watched = shows_files || call.kind >= SetMode;
    const std::uint32_t action = is_watched ? SCMP_ACT_TRACE(index) : SCMP_ACT_ALLOW;
    if (call.kind == Open) {
      add_open(filter, action, call);
    } else {
      const bool is_refused = call.kind == Change && !allows_truncate;
      filter.add(is_refused ? SCMP_ACT_ERRNO(EPERM) : action, call.name);
    }
  }
}

void add_calls_with_safe_uses(CallFilter& filter) {
  // `clone3` hides its flags from a filter. The C library then falls back on `clone`.
  constexpr std::uint64_t escapes = CLONE_UNTRACED | CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS |
                                    CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
  filter.add(SCMP_ACT_ALLOW, "clone", {has_bits(0, escapes, 0)});
  // A datagram socket could send to any named socket, even if it was made as one of a pair.
  for (const int type : {SOCK_STREAM, SOCK_SEQPACKET}) {
    filter.add(SCMP_ACT_ALLOW, "socketpair", {is_int(0, AF_UNIX), has_bits(1, 0xf, type)});
  }
  filter.allow_if("setsockopt", 2, {SO_SNDBUF, SO_RCVBUF, SO_SNDTIMEO, SO_RCVTIMEO});
  // F_SETOWN is left out, because it has the kernel send signals to any process.
  filter.allow_if(
      "fcntl", 1,
      {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
       F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ, F_ADD_SEALS, F_GET_SEALS});
  constexpr std::uint64_t newer_tcgets = 0x802c542a;  // TCGETS2, whose header clashes with libc's
  filter.allow_if(
      "ioctl", 1,
      {TCGETS, newer_tcgets, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX});
  filter.allow_if("prctl", 0,
                  {PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_GET_PDEATHSIG, PR_GET_DUMPABLE,
                   PR_SET_TIMERSLACK, PR_GET_TIMERSLACK, PR_CAPBSET_READ});
  filter.allow_if("prlimit64", 0, {0});
  // `posix_spawn` and `make` set these to what they already are. Only a capability could do more.
  filter.add_each(SCMP_ACT_ALLOW, "setuid setgid setreuid setregid setresuid setresgid");
  // Reserving space could fill a disk between two looks at it. The C library then writes instead.
  filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), "fallocate", {has_bits(1, FALLOC_FL_PUNCH_HOLE, 0)});
  filter.allow_if("fallocate", 1, {FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE});
  filter.add_each(SCMP_ACT_ERRNO(EOPNOTSUPP),
                  "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr "
                  "fsetxattr removexattr lremovexattr fremovexattr");
}

}  // namespace

std::span<const WatchedCall> watched_calls() {
  return watched;
}

void enforce_call_filter(bool shows_files, bool allows_truncate) {
  CallFilter filter;
  filter.add_each(SCMP_ACT_ALLOW, harmless_calls);
  filter.add_each(SCMP_ACT_ERRNO(EPERM), forbidden_calls);
  add_watched_calls(filter, shows_files, allows_truncate);
  add_calls_with_safe_uses(filter);
  filter.load();
}

}  // namespace wg
