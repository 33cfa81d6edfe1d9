#include "platform/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <sstream>

#include "platform/linux/supervisor_link.hpp"

namespace wg {

namespace fs = std::filesystem;

namespace {

using End = ProcessResult::End;
using Environment = std::map<std::string, std::string>;

constexpr const char* system_path = "/usr/local/bin:/usr/bin:/bin";

Environment environment_for(const ProcessRequest& request) {
  Environment environment = request.environment;  // `emplace` leaves these as they are
  if (request.confinement) {
    environment.emplace("PATH", system_path);
    if (const fs::path& scratch = request.confinement->scratch; !scratch.empty()) {
      environment.emplace("HOME", fs::absolute(scratch));
      environment.emplace("TMPDIR", fs::absolute(scratch));
    }
    return environment;
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* sign = std::strchr(*entry, '=')) {
      environment.emplace(std::string(*entry, sign - *entry), sign + 1);
    }
  }
  return environment;
}

RunOrder order_for(const ProcessRequest& request) {
  if (request.command.empty()) throw ProcessError("there is no command to run");
  const Environment environment = environment_for(request);
  RunOrder order{.executable = request.command[0],
                 .command = request.command,
                 .folder = request.folder,
                 .descriptor_count = 3 + static_cast<int>(request.descriptors.size()),
                 .shares_terminal = !request.captures && !request.confinement,
                 .confinement = request.confinement};
  if (request.confinement) order.shown_folder = folder_shown_in(request.confinement->scratch);
  for (const auto& [name, value] : environment) {
    order.environment.push_back(fmt::format("{}={}", name, value));
  }
  if (order.executable.find('/') == std::string::npos) {
    const auto path = environment.find("PATH");
    order.executable =
        find_executable(order.executable, path != environment.end() ? path->second : system_path);
    if (order.executable.empty()) {
      throw ProcessError(fmt::format("cannot start `{}`: it is not on the PATH", order.command[0]));
    }
  }
  return order;
}

/// A file in memory that holds `text`, and that no one can change.
UniqueFd sealed_file_of(std::string_view text) {
  UniqueFd file(memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (file.get() < 0) throw_with_errno("cannot hold a program's input");
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t count = pwrite(file.get(), &text[done], text.size() - done, done);
    if (count < 0) throw_with_errno("cannot hold a program's input");
    done += count;
  }
  fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL);
  return file;
}

/// A pipe that collects one stream of the program.
class Capture {
 public:
  /// Returns the end for the program.
  UniqueFd open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_with_errno("cannot start a process");
    pipe_ = UniqueFd(ends[0]);
    fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
    return UniqueFd(ends[1]);
  }

  int descriptor() const { return pipe_.get(); }

  /// Appends what is waiting to `text`, and takes that from `room`. False if it did not all fit.
  bool read_into(std::string& text, std::size_t& room) {
    std::array<char, 1 << 16> piece;
    while (pipe_.get() >= 0) {
      const ssize_t count = read(pipe_.get(), piece.data(), piece.size());
      if (count < 0) break;
      if (count == 0) pipe_ = UniqueFd();
      const std::size_t kept = std::min<std::size_t>(count, room);
      text.append(piece.data(), kept);
      room -= kept;
      if (std::cmp_less(kept, count)) return false;
    }
    return true;
  }

 private:
  UniqueFd pipe_;
};

/// While it lives, Ctrl+C and Ctrl+\ are left to the program that shares our terminal.
class InterruptsPassedOn {
 public:
  explicit InterruptsPassedOn(int socket) {
    int none = -1;
    is_first_ = supervisor_socket.compare_exchange_strong(none, socket);
    if (!is_first_) return;
    struct sigaction action{};
    action.sa_sigaction = pass_on;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (auto& [number, before] : actions_) sigaction(number, &action, &before);
  }
  InterruptsPassedOn(const InterruptsPassedOn&) = delete;
  InterruptsPassedOn& operator=(const InterruptsPassedOn&) = delete;
  ~InterruptsPassedOn() {
    if (!is_first_) return;
    for (const auto& [number, before] : actions_) sigaction(number, &before, nullptr);
    supervisor_socket = -1;
  }

 private:
  static void pass_on(int number, siginfo_t* details, void* /*context*/) {
    if (details->si_code == SI_KERNEL) return;  // the terminal has sent it to the program too
    const int saved = errno;
    const char byte = static_cast<char>(number);
    send(supervisor_socket, &byte, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    errno = saved;
  }

  static inline std::atomic<int> supervisor_socket = -1;
  std::array<std::pair<int, struct sigaction>, 2> actions_{{{SIGINT, {}}, {SIGQUIT, {}}}};
  bool is_first_;
};

}  // namespace

bool ProcessResult::was_interrupted() const {
  return end == End::Signalled && (code == SIGINT || code == SIGPIPE);
}

std::string how_signal_ends(int signal) {
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

int standard_input_descriptor() {
  return STDIN_FILENO;
}

ProcessResult run_process(const ProcessRequest& request, const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  const RunOrder order = order_for(request);

  Capture output;
  Capture errors;
  std::array<UniqueFd, 3> streams;
  if (request.captures) {
    streams = {sealed_file_of(request.input.value_or("")), output.open(), errors.open()};
  }
  std::vector<int> descriptors{streams[0].get(), streams[1].get(), streams[2].get()};
  descriptors.insert(descriptors.end(), request.descriptors.begin(), request.descriptors.end());
  const Supervisor supervisor(run_task, descriptors);
  streams = {UniqueFd(), UniqueFd(), UniqueFd()};
  send_words(supervisor.socket(), order.words());

  std::optional<InterruptsPassedOn> interrupts;
  if (order.shares_terminal) interrupts.emplace(supervisor.socket());
  const std::stop_callback on_stop(stop, [&] { supervisor.ask_to_finish(); });

  ProcessResult result;
  std::size_t room = request.max_output_bytes;
  std::optional<End> our_reason;
  const auto started = Clock::now();
  for (bool has_report = false; !has_report && !our_reason;) {
    std::chrono::milliseconds wait = std::chrono::hours(1);
    if (request.timeout) {
      const auto spent = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - started);
      wait = std::clamp(*request.timeout - spent, {}, std::as_const(wait));
    }
    std::array<pollfd, 3> files{{{supervisor.socket(), POLLIN, 0},
                                 {output.descriptor(), POLLIN, 0},
                                 {errors.descriptor(), POLLIN, 0}}};
    poll(files.data(), files.size(), static_cast<int>(wait.count()));
    has_report = files[0].revents != 0;
    if (!output.read_into(result.output, room) || !errors.read_into(result.errors, room)) {
      our_reason = End::TooMuchOutput;
    } else if (!has_report && wait.count() == 0) {
      our_reason = End::TimedOut;
    }
  }
  supervisor.ask_to_finish();
  const RunReport report = RunReport::from(receive_words(supervisor.socket()));
  if (!report.error.empty()) throw ProcessError(report.error);
  output.read_into(result.output, room);
  errors.read_into(result.errors, room);

  result.end = our_reason.value_or(report.end);
  result.code = result.end == End::Exited || result.end == End::Signalled ? report.code : SIGKILL;
  result.limit = limit_passed(result.end, request, report.is_about_threads);
  return result;
}

std::string why_not_confinable() {
  static std::atomic<bool> has_worked = false;
  if (has_worked) return "";
  try {
    const ProcessResult trial =
        run_process({.command = {"/bin/sh", "-c", ":"}, .confinement = Confinement{}});
    has_worked = trial.succeeded();
    return trial.succeeded() ? "" : "a confined shell " + trial.how();
  } catch (const ProcessError& error) {
    return error.what();
  }
}

fs::path find_executable(const std::string& name, const std::string& folders) {
  std::istringstream list(folders);
  for (std::string folder; std::getline(list, folder, ':');) {
    std::error_code error;
    const fs::path file = fs::absolute(fs::path(folder) / name, error);
    if (fs::is_regular_file(file, error) && access(file.c_str(), X_OK) == 0) return file;
  }
  return {};
}

}  // namespace wg
