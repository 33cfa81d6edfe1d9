#include "platform/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <thread>

namespace wg {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

constexpr int socket_in_child = 3;
constexpr std::size_t max_descriptors = 16;

/// One end of the socket. A message is its size, which the descriptors travel with, then its bytes.
/// Each failure is thrown as a `ChildError` with no text.
class Channel {
 public:
  explicit Channel(int socket, Deadline deadline = Deadline::max(), int stop_event = -1)
      : socket_(socket), stop_event_(stop_event), deadline_(deadline) {}

  void send(const Message& message) const {
    if (message.descriptors.size() > max_descriptors) throw std::length_error("too many files");
    const std::uint64_t size = message.bytes.size();
    send_all({reinterpret_cast<const char*>(&size), sizeof size}, message.descriptors);
    send_all(message.bytes, {});
  }

  Message receive() const {
    Message message;
    std::uint64_t size = 0;
    receive_all(reinterpret_cast<char*>(&size), sizeof size, message.descriptors);
    message.bytes.resize(size);
    receive_all(message.bytes.data(), size, message.descriptors);
    return message;
  }

 private:
  struct alignas(cmsghdr) Control : std::array<char, CMSG_SPACE(max_descriptors * sizeof(int))> {};

  void wait_for(short events) const {
    for (;;) {
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Deadline::clock::now());
      std::array<pollfd, 2> files{{{socket_, events, 0}, {stop_event_, POLLIN, 0}}};
      poll(files.data(), files.size(), std::clamp<std::int64_t>(left.count(), 0, 60'000));
      if (files[0].revents != 0) return;
      if (files[1].revents != 0) throw ChildError(ChildError::Kind::Stopped, "");
      if (left.count() <= 0) throw ChildError(ChildError::Kind::TimedOut, "");
    }
  }

  /// Whether a call moved any bytes. If not, it has waited until another may.
  bool moved(ssize_t count, short events) const {
    if (count > 0) return true;
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      throw ChildError(ChildError::Kind::Ended, "");
    }
    wait_for(events);
    return false;
  }

  void send_all(std::string_view bytes, std::vector<int> descriptors) const {
    while (!bytes.empty()) {
      iovec data{const_cast<char*>(bytes.data()), bytes.size()};
      msghdr header{.msg_iov = &data, .msg_iovlen = 1};
      Control control{};
      if (const std::size_t size = descriptors.size() * sizeof(int)) {
        header.msg_control = control.data();
        header.msg_controllen = CMSG_SPACE(size);
        cmsghdr* rights = CMSG_FIRSTHDR(&header);
        *rights = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
      }
      const ssize_t count = sendmsg(socket_, &header, MSG_NOSIGNAL | MSG_DONTWAIT);
      if (!moved(count, POLLOUT)) continue;
      bytes.remove_prefix(count);
      descriptors.clear();
    }
  }

  void receive_all(char* bytes, std::size_t size, std::vector<int>& descriptors) const {
    for (std::size_t done = 0; done < size;) {
      iovec data{bytes + done, size - done};
      Control control{};
      msghdr header{.msg_iov = &data,
                    .msg_iovlen = 1,
                    .msg_control = control.data(),
                    .msg_controllen = control.size()};
      const ssize_t count = recvmsg(socket_, &header, MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
      if (!moved(count, POLLIN)) continue;
      done += count;
      if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
        descriptors.resize((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
        std::memcpy(descriptors.data(), CMSG_DATA(rights), descriptors.size() * sizeof(int));
      }
    }
  }

  int socket_;
  int stop_event_;
  Deadline deadline_;
};

[[noreturn]] void fail_to_start(int error) {
  throw ChildError(ChildError::Kind::Ended,
                   "could not start: " + std::generic_category().message(error));
}

int spawn_self(std::string role, int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, socket_in_child);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  // In a process group of its own, the child leaves Ctrl+C to its parent.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string name = "warpglass";
  std::string flag = role_flag;
  const std::array<char*, 4> arguments{name.data(), flag.data(), role.data(), nullptr};
  pid_t process_id = -1;
  const int error =
      posix_spawn(&process_id, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_start(error);
  return process_id;
}

std::string how_it_ended(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

/// A library of the parent's may have opened files that stay open in a new program.
void close_inherited_files() {
  std::vector<int> numbers;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    numbers.push_back(std::stoi(file.path().filename()));
  }
  for (const int number : numbers) {
    if (number > socket_in_child) close(number);
  }
}

}  // namespace

Child::Child(const std::string& role) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
  socket_ = UniqueFd(ends[0]);
  const UniqueFd childs_end(ends[1]);
  process_id_ = spawn_self(role, childs_end.get());
}

std::string Child::reap() {
  kill(process_id_, SIGKILL);  // one that is already exiting keeps its own status
  int status = 0;
  while (waitpid(process_id_, &status, 0) < 0 && errno == EINTR) continue;
  return how_it_ended(status);
}

Message Child::exchange(const Message& request, Deadline deadline, const std::stop_token& stop) {
  const UniqueFd stop_event(stop.stop_possible() ? eventfd(0, EFD_CLOEXEC) : -1);
  const std::stop_callback on_stop(stop, [&] { eventfd_write(stop_event.get(), 1); });
  const Channel channel(socket_.get(), deadline, stop_event.get());
  channel.send(request);
  return channel.receive();
}

std::string child_role(int argc, char** argv) {
  if (argc != 3 || std::string_view(argv[1]) != role_flag) return "";
  close_inherited_files();
  prctl(PR_SET_NAME, argv[0]);  // in place of "exe"
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // PR_SET_PDEATHSIG would follow the parent's thread; the socket closes with its process.
  std::thread([] {
    pollfd parent{socket_in_child, POLLRDHUP, 0};
    while (poll(&parent, 1, -1) <= 0) continue;
    _exit(0);
  }).detach();
  return argv[2];
}

std::optional<Message> next_request() {
  try {
    return Channel(socket_in_child).receive();
  } catch (const ChildError&) {
    return std::nullopt;
  }
}

void answer_request(const Message& answer) {
  try {
    Channel(socket_in_child).send(answer);
  } catch (const ChildError&) {
    _exit(0);  // no one is left to tell
  }
}

}  // namespace wg
