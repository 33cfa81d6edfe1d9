// The supervisor. See platform/linux/supervisor_link.hpp for its tasks.
#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "platform/supervisor/confined_run.hpp"
#include "platform/supervisor/folder_tree.hpp"
#include "platform/supervisor/plain_run.hpp"

namespace wg {
namespace {

void keep_folder(int socket) {
  setsid();
  const Words request = receive_words(socket);
  if (request.empty()) return;
  std::error_code error;
  std::string folder = std::filesystem::canonical(request[0], error) / "warpglass-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr) {
    send_words(socket, {"", error ? error.message() : std::strerror(errno)});
    return;
  }
  send_words(socket, {folder, ""});
  receive_words(socket);
  remove_tree(folder);
}

void run(int socket) {
  const Words request = receive_words(socket);
  if (request.empty()) return;
  // A process whose parent ends becomes our child, so none can slip away.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  RunReport report;
  try {
    const RunOrder order = RunOrder::from(request);
    report = order.confinement ? run_confined(order, socket) : run_plain(order, socket);
  } catch (const std::exception& error) {
    report.error = error.what();
  }
  send_words(socket, report.words());
}

}  // namespace
}  // namespace wg

int main(int argc, char** argv) {
  const std::string_view task = argc == 3 ? argv[1] : "";
  if (task != wg::run_task && task != wg::keep_folder_task) {
    std::fputs("This program is a part of warpglass, which starts it when it is needed.\n", stderr);
    return 2;
  }
  const int socket = static_cast<int>(std::strtol(argv[2], nullptr, 10));
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  if (task == wg::run_task) {
    wg::run(socket);
  } else {
    wg::keep_folder(socket);
  }
}
