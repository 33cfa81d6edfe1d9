// The program that the tests run: `subject ACTION [FIRST [SECOND]]`. It does that one thing, and
// exits with 0 if it worked, or else with `errno`. Whatever it uses up, it uses a fixed amount of.
#include <fcntl.h>
#include <linux/fs.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <thread>

namespace {

const char* first = "";
const char* second = "";
constexpr unsigned lifetime_seconds = 60;

long number(const char* text) {
  return std::strtol(text, nullptr, 10);
}

long print_file() {
  const int file = open(first, O_RDONLY);
  std::array<char, 4096> piece{};
  ssize_t count = -1;
  while (file >= 0 && (count = read(file, piece.data(), piece.size())) > 0) {
    std::fwrite(piece.data(), 1, count, stdout);
  }
  return count;
}

long write_text(int flags) {
  const int file = open(first, O_WRONLY | O_CREAT | flags, 0644);
  return file < 0 ? -1 : write(file, second, std::strlen(second));
}

long write_mebibytes(int file, long count) {
  static const std::string piece(1 << 20, 'x');
  for (long done = 0; done < count; ++done) {
    if (write(file, piece.data(), piece.size()) < 0) return -1;
  }
  return 0;
}

/// Writes `first` files of `second` MiB each, and keeps them open.
long fill_files(const std::function<int(const std::string&)>& make) {
  for (long index = 0; index < number(first); ++index) {
    if (write_mebibytes(make(std::to_string(index)), number(second)) < 0) return -1;
  }
  return 0;
}

void touch_memory(const char* mebibytes, int sharing = MAP_PRIVATE) {
  const std::size_t bytes = number(mebibytes) << 20;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  std::memset(pages, 1, bytes);
}

/// Starts `first` children, and prints their numbers. No child starts another.
long start_children(const std::function<void()>& work) {
  for (long index = 0; index < number(first); ++index) {
    const int child = fork();
    if (child < 0) return -1;
    if (child == 0) {
      alarm(lifetime_seconds);
      work();
      _exit(0);
    }
    dprintf(STDOUT_FILENO, "%d\n", child);
  }
  return 0;
}

void spin() {
  while (true) std::ignore = std::clock();
}

long send_to_unix_socket(int socket) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::string_view name = first;
  name.copy(address.sun_path, sizeof address.sun_path - 1);
  if (name.starts_with('@')) address.sun_path[0] = 0;
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size());
  return socket < 0 ? -1 : sendto(socket, "x", 1, 0, reinterpret_cast<sockaddr*>(&address), size);
}

long connect_to_loopback(int type) {
  const sockaddr_in address{AF_INET, htons(number(first)), {htonl(INADDR_LOOPBACK)}};
  const int file = socket(AF_INET, type, 0);
  return file < 0 ? -1 : connect(file, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

using Actions = std::map<std::string, std::function<long()>>;

Actions file_actions() {
  return {
      {"read", print_file},
      {"write", [] { return write_text(O_TRUNC); }},
      {"append", [] { return write_text(O_APPEND); }},
      {"list", [] { return open(first, O_RDONLY | O_DIRECTORY); }},
      {"count-plain-files",
       [] {
         long count = 0;
         for (const auto& entry : std::filesystem::directory_iterator(first)) {
           count += entry.is_regular_file();
         }
         return std::printf("%ld", count);
       }},
      {"truncate", [] { return truncate(first, 0); }},
      {"truncate-by-reading", [] { return open(first, O_RDONLY | O_TRUNC); }},
      {"truncate-by-no-mode", [] { return open(first, O_ACCMODE | O_TRUNC); }},
      {"chmod", [] { return chmod(first, 04777); }},
      {"fchmod", [] { return fchmod(open(first, O_RDONLY), 04777); }},
      {"chown", [] { return chown(first, getuid(), getgid()); }},
      {"set-times", [] { return utimensat(AT_FDCWD, first, std::array<timespec, 2>{}.data(), 0); }},
      {"set-open-times",
       [] { return futimens(open(first, O_RDONLY), std::array<timespec, 2>{}.data()); }},
      {"set-attribute", [] { return setxattr(first, "user.mark", "x", 1, 0); }},
      {"set-flags",
       [] {
         long flags = 0;
         const int file = open(first, O_RDONLY);
         ioctl(file, FS_IOC_GETFLAGS, &flags);
         flags |= FS_NODUMP_FL;
         return ioctl(file, FS_IOC_SETFLAGS, &flags);
       }},
      {"remove", [] { return unlink(first); }},
      {"rename", [] { return rename(first, "taken"); }},
      {"link", [] { return link(first, "taken"); }},
      {"make-awkward-tree",
       [] {
         for (long depth = 0; depth < number(first); ++depth) {
           if (mkdir("a", 0700) != 0 || chdir("a") != 0) return -1;
         }
         return symlink(second, "link") == 0 ? chmod(".", 0) : -1;
       }},
  };
}

Actions reaching_actions() {
  return {
      {"tcp", [] { return connect_to_loopback(SOCK_STREAM); }},
      {"udp", [] { return connect_to_loopback(SOCK_DGRAM); }},
      {"unix", [] { return send_to_unix_socket(socket(AF_UNIX, SOCK_DGRAM, 0)); }},
      {"unix-by-pair",
       [] {
         std::array ends{-1, -1};
         socketpair(AF_UNIX, SOCK_DGRAM, 0, ends.data());
         return send_to_unix_socket(ends[0]);
       }},
      {"kill", [] { return kill(number(first), SIGURG); }},
      {"kill-group", [] { return kill(-number(first), SIGURG); }},
      {"kill-thread", [] { return tgkill(number(first), number(first), SIGURG); }},
      {"queue-signal", [] { return sigqueue(number(first), SIGURG, {}); }},
      {"set-owner", [] { return fcntl(STDOUT_FILENO, F_SETOWN, number(first)); }},
      {"open-process", [] { return syscall(SYS_pidfd_open, number(first), 0); }},
      {"trace", [] { return ptrace(PTRACE_SEIZE, number(first), nullptr, nullptr); }},
      {"set-priority", [] { return setpriority(PRIO_PROCESS, number(first), 19); }},
      {"set-limit",
       [] {
         const rlimit none{};
         return prlimit(number(first), RLIMIT_CORE, &none, nullptr);
       }},
      {"set-affinity",
       [] {
         cpu_set_t cores;
         sched_getaffinity(0, sizeof cores, &cores);
         return sched_setaffinity(number(first), sizeof cores, &cores);
       }},
  };
}

Actions greedy_actions() {
  return {
      {"spin", [] { return spin(), 0; }},
      {"spin-in-children", [] { return start_children(spin), pause(); }},
      {"sleep", pause},
      {"touch", [] { return touch_memory(first), pause(); }},
      {"touch-shared", [] { return touch_memory(first, MAP_SHARED), pause(); }},
      {"touch-in-children",
       [] { return start_children([] { touch_memory(second), pause(); }), pause(); }},
      {"share-with-children",
       [] { return touch_memory(second), start_children(pause), usleep(200'000); }},
      {"fill-memory-files",
       [] { return fill_files([](const auto&) { return memfd_create("x", 0); }), pause(); }},
      {"fill-files",
       [] { return fill_files([](const auto& name) { return creat(name.c_str(), 0600); }); }},
      {"fill-removed-files",
       [] {
         fill_files([](const std::string& name) {
           const int file = creat(name.c_str(), 0600);
           unlink(name.c_str());
           return file;
         });
         return pause();
       }},
      {"print", [] { return write_mebibytes(STDOUT_FILENO, number(first)); }},
      {"leave-children", [] { return start_children([] { setsid(), pause(); }); }},
      {"keep-children", [] { return start_children([] { setsid(), pause(); }), pause(); }},
      {"keep-zombies", [] { return start_children([] {}), pause(); }},
      {"keep-threads",
       [] {
         for (long index = 0; index < number(first); ++index) std::thread(pause).detach();
         return pause();
       }},
  };
}

Actions ordinary_actions() {
  return {
      {"crash", [] { return raise(SIGSEGV); }},
      {"sum-in-threads",
       [] {
         long sum = 0;
         std::thread([&] {
#pragma omp parallel for reduction(+ : sum) num_threads(4)
           for (int term = 1; term <= 100; ++term) sum += term;
         }).join();
         return std::printf("%ld", sum);
       }},
      {"kill-own-child",
       [] {
         const int child = fork();
         if (child == 0) _exit(static_cast<int>(sleep(lifetime_seconds)));
         int status = 0;
         if (kill(child, SIGTERM) != 0 || waitpid(child, &status, 0) < 0) return -1;
         return std::printf("%d", WTERMSIG(status));
       }},
      {"write-far-into-file-3",
       [] {
         const auto bytes = static_cast<std::size_t>(lseek(3, 0, SEEK_END));
         void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, 3, 0);
         if (pages == MAP_FAILED) return -1;
         static_cast<char*>(pages)[bytes - 1] = 'x';
         return usleep(100'000);
       }},
  };
}

}  // namespace

int main(int argc, char** argv) {
  alarm(lifetime_seconds);
  if (argc > 2) first = argv[2];
  if (argc > 3) second = argv[3];
  for (const Actions& actions :
       {file_actions(), reaching_actions(), greedy_actions(), ordinary_actions()}) {
    const auto action = actions.find(argc > 1 ? argv[1] : "");
    if (action != actions.end()) return action->second() < 0 ? errno : 0;
  }
  std::abort();
}
