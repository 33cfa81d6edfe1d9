#include "platform/supervisor/first_process.hpp"

#include <linux/close_range.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace wg {
namespace {

std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

void become_program(const RunOrder& order, const std::function<void()>& prepare) {
  if (!order.folder.empty() && chdir(order.folder.c_str()) != 0) {
    throw_with_errno("cannot start in `" + order.folder + "`");
  }
  if (!order.shares_terminal) {
    setsid();
    for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
    const bool are_closed =
        syscall(SYS_close_range, order.descriptor_count, ~0U, CLOSE_RANGE_CLOEXEC) == 0;
    if (!are_closed && order.confinement) throw_with_errno("cannot keep open files from a program");
  }
  prepare();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  // As a shell does, this runs a script that has no `#!` line with /bin/sh.
  execvpe(order.executable.c_str(), pointers_to(order.command).data(),
          pointers_to(order.environment).data());
  throw_with_errno("cannot start `" + order.command[0] + "`");
}

}  // namespace

FirstProcess::FirstProcess(const RunOrder& order, const std::function<void()>& prepare) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_with_errno("cannot start a process");
  }
  socket_ = UniqueFd(ends[0]);
  const UniqueFd far_end(ends[1]);
  id_ = fork();
  if (id_ < 0) throw_with_errno("cannot start a process");
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    socket_ = UniqueFd();
    try {
      if (!receive_words(far_end.get()).empty()) become_program(order, prepare);
    } catch (const std::exception& error) {
      send_words(far_end.get(), {error.what()});
    }
    _exit(127);
  }
  // The program stays in warpglass's process group, which has the terminal. We leave that group, so
  // that we survive if the whole of it is killed.
  setpgid(0, 0);
  for (int number = 3; number < order.descriptor_count; ++number) close(number);
}

void FirstProcess::release() const {
  send_words(socket_.get(), {"start"});
}

RunReport FirstProcess::report(int status) const {
  if (const Words failure = receive_words(socket_.get()); !failure.empty()) {
    return {.error = failure[0]};
  }
  if (WIFSIGNALED(status)) return {ProcessResult::End::Signalled, WTERMSIG(status)};
  return {ProcessResult::End::Exited, WEXITSTATUS(status)};
}

Waiter::Waiter(int socket, int first_process) : socket_(socket), first_process_(first_process) {
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGCHLD);
  sigaddset(&watched, SIGTERM);
  signals_ = UniqueFd(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
  if (signals_.get() < 0) throw_with_errno("cannot watch a process");
}

bool Waiter::wait(int milliseconds) const {
  std::array<pollfd, 2> files{{{socket_, POLLIN, 0}, {signals_.get(), POLLIN, 0}}};
  poll(files.data(), files.size(), milliseconds);
  signalfd_siginfo signal{};
  if (files[1].revents != 0 && read(signals_.get(), &signal, sizeof signal) > 0 &&
      signal.ssi_signo == SIGTERM) {
    return false;
  }
  if (files[0].revents == 0) return true;
  char number = 0;
  if (read(socket_, &number, 1) != 1) return false;
  kill(first_process_, number);
  return true;
}

}  // namespace wg
