// Runs other programs, confined if they are not trusted. docs/confinement.md lists the promises.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include "platform/scratch_folder.hpp"

namespace wg {

/// What a program may use. Each limit is for the program together with all that it starts.
struct Confinement {
  /// Files and folders, beside the system's own and the program's executable.
  std::vector<std::filesystem::path> readable;
  /// The only place to write. If it is empty, there is none.
  std::filesystem::path scratch;
  /// Only pages that have been touched count.
  std::int64_t memory_bytes = std::int64_t{4} << 30;
  /// For one file, and also for all files together.
  std::int64_t file_bytes = std::int64_t{1} << 30;
  int cpu_seconds = 600;
  int processes = 64;
  int threads = 2048;
  /// Lets a test see how a program is confined on an older Linux.
  int newest_landlock_abi = 6;
};

struct ProcessRequest {
  /// A first word without a slash is looked for on the PATH.
  std::vector<std::string> command;
  /// The folder to start in; empty for ours.
  std::filesystem::path folder;
  /// Added to our environment or, if the program is confined, to a minimal one.
  std::map<std::string, std::string> environment;
  /// Where Windows is to look for the program's DLLs, before the PATH.
  std::vector<std::filesystem::path> library_folders;
  /// Open files that become the program's 3, 4, ... It gets them from `inherited_file`.
  std::vector<int> descriptors;
  /// If false, it has our standard input, output and error. If it is also unconfined, it has our
  /// terminal, and Ctrl+C goes to it and not to us.
  bool captures = true;
  /// Its standard input when capturing. With none, that is empty.
  std::optional<std::string> input;
  /// For its output and errors together.
  std::size_t max_output_bytes = 16 << 20;
  std::optional<std::chrono::milliseconds> timeout;
  std::optional<Confinement> confinement;
};

struct ProcessResult {
  enum class End {
    Exited,
    Signalled,
    Stopped,
    TimedOut,
    TooMuchCpu,
    TooMuchMemory,
    TooManyProcesses,
    TooMuchOutput,
    TooMuchDisk
  };
  End end = End::Exited;
  int code = 0;  ///< the exit code, or the signal that matches a crash
  std::string output;
  std::string errors;
  std::string limit;  ///< the one that it passed, such as "4 GiB" or "64 processes"

  bool succeeded() const { return end == End::Exited && code == 0; }
  /// By Ctrl+C, or because no one reads its output any more.
  bool was_interrupted() const;
  /// As a shell gives it: the exit code, or 128 plus the signal that ended it.
  int exit_status() const { return end == End::Exited ? code : 128 + code; }
  /// "exited with code 3", "was killed by signal 11 (Segmentation fault)", "used more than 4 GiB of
  /// memory".
  std::string how() const;
};

/// These two make `ProcessResult::how`.
std::string how_signal_ends(int signal);
std::string limit_passed(ProcessResult::End end, const ProcessRequest& request,
                         bool is_about_threads);

class ProcessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Returns once the program and all that it started are gone. They also end if this process does.
/// Throws `ProcessError` if the program cannot start, or cannot be confined.
ProcessResult run_process(const ProcessRequest& request, const std::stop_token& stop = {});

/// For `ProcessRequest::descriptors`.
int standard_input_descriptor();

/// Empty if this system can confine a program.
std::string why_not_confinable();

/// Looks for an executable in `folders`, which are listed as in PATH. Empty if there is none.
std::filesystem::path find_executable(const std::string& name, const std::string& folders);

}  // namespace wg
