// The supervisor is a small program (see supervisor/) that cleans up even if warpglass is killed.
// It takes the closing of its socket as the order to do so. This file is shared by both sides.
#pragma once

#include <string>
#include <vector>

#include "platform/process.hpp"
#include "platform/unique_fd.hpp"

namespace wg {

/// It does not contain "warpglass", so that `pkill warpglass` leaves it to clean up.
constexpr const char* supervisor_name = "wg-supervisor";
/// Receives a `RunOrder`, then single bytes that are signals to pass on. Sends a `RunReport`.
constexpr const char* run_task = "run";
/// Receives a folder, and makes a new one in it. Sends that one's path, and an error or "".
constexpr const char* keep_folder_task = "keep-folder";

using Words = std::vector<std::string>;
void send_words(int socket, const Words& words);
/// Empty if the other side has gone.
Words receive_words(int socket);

struct RunOrder {
  std::string executable;
  Words command;
  Words environment;  ///< "NAME=value"
  std::string folder;
  int descriptor_count = 0;  ///< with standard input, output and error
  bool shares_terminal = false;
  std::optional<Confinement> confinement;
  std::string shown_folder;  ///< see `ScratchFolder::show_files_of`

  Words words() const;
  static RunOrder from(const Words& words);
};

struct RunReport {
  ProcessResult::End end = ProcessResult::End::Stopped;
  int code = 0;
  bool is_about_threads = false;  ///< for `TooManyProcesses`
  std::string error;              ///< why the program did not start

  Words words() const;
  static RunReport from(const Words& words);
};

/// A running supervisor. The destructor waits until it has cleaned up.
class Supervisor {
 public:
  /// `descriptors` become its 0, 1, 2, ..., and -1 stands for our own of that number.
  explicit Supervisor(const char* task, const std::vector<int>& descriptors = {});
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  int socket() const { return socket_.get(); }
  void ask_to_finish() const;

 private:
  UniqueFd socket_;
  int process_id_ = -1;
};

/// Throws a `ProcessError` of `what`, followed by the text for `errno`.
[[noreturn]] void throw_with_errno(const std::string& what);

}  // namespace wg
