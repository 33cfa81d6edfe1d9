#include "platform/supervisor/plain_run.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "platform/supervisor/first_process.hpp"
#include "platform/supervisor/proc_file.hpp"

namespace wg {
namespace {

/// Kills our children, whose own children then become ours. Returns whether any will end.
bool kill_children(bool spares_supervisors) {
  bool will_any_end = false;
  std::error_code error;
  for (std::filesystem::directory_iterator at("/proc", error), end; at != end;
       at.increment(error)) {
    const int id = static_cast<int>(std::strtol(at->path().filename().c_str(), nullptr, 10));
    if (id == 0) continue;
    const ProcFile status(id, "status");
    if (status.number("PPid") != getpid()) continue;
    const bool is_spared = spares_supervisors && status.text("Name") == supervisor_name;
    will_any_end |= is_spared || kill(id, SIGKILL) == 0;
  }
  return will_any_end;
}

void end_descendants() {
  using Clock = std::chrono::steady_clock;
  // The program may have run warpglass, whose supervisors end by themselves after cleaning up.
  const auto end_of_patience = Clock::now() + std::chrono::seconds(10);
  for (;;) {
    int ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG | __WALL)) > 0) continue;
    if (ended < 0) return;
    // One that has become another user, as with sudo, cannot be killed.
    if (!kill_children(Clock::now() < end_of_patience)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

RunReport run_plain(const RunOrder& order, int socket) {
  const FirstProcess first(order, [] {});
  const Waiter waiter(socket, first.id());
  first.release();
  std::optional<int> first_status;
  while (!first_status && waiter.wait(-1)) {
    for (int id = 0, status = 0; (id = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (id == first.id()) first_status = status;
    }
  }
  end_descendants();
  return first_status ? first.report(*first_status) : RunReport{};
}

}  // namespace wg
