// Runs a whole program, with this process as its device.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <stop_token>

#include "core/coverage.hpp"
#include "core/finding.hpp"
#include "core/plan.hpp"
#include "model/estimate.hpp"
#include "runtime/program_history.hpp"

namespace wg {

class RunWatcher;

struct RunRequest {
  std::filesystem::path executable;
  std::vector<std::string> arguments;
  /// Unless it is in the foreground: the folder that its arguments name files from, and that it
  /// starts in if it is not confined. Empty for ours.
  std::filesystem::path folder;
  /// Where it was built from, if that is known. Messages take the names of variables from these.
  std::vector<SourceFile> sources;
  Card card;
  bool checks = true;

  /// It has our terminal, folder and environment, like ./a.out. Otherwise its output is kept.
  bool is_in_foreground = false;
  /// Where this is given, it is confined, and starts in a scratch folder that shows the files here.
  std::optional<std::filesystem::path> confined_to;
  /// Unless it is in the foreground: whether it reads our standard input, or an empty one.
  bool reads_our_input = false;
  std::optional<std::string> input;  ///< in place of either
  /// Whether a confined program may read the files of ours that its arguments name.
  bool reads_named_files = true;
  RunWatcher* watcher = nullptr;
  /// What to tell the user of a program that finds its standard input empty.
  std::string how_to_give_input = "Give it some with `< input.txt` after the command.";
  std::optional<std::chrono::seconds> timeout;
  /// Stops it sooner where its host code goes on for this long with no CUDA call.
  std::optional<std::chrono::seconds> host_timeout;

  /// Stops it at this launch, counted from 1, and keeps that in `ProgramRun::saved_launch`.
  std::int64_t launch_to_save = 0;
  /// Fills `ProgramRun::history`, with each kernel's first launch as far as a budget allows.
  bool keeps_history = false;
  /// With that: keeps only this launch, counted from 1, and stops the program after it.
  std::int64_t launch_to_keep = 0;
  /// Called once a confined program has ended, while its scratch folder is still there.
  std::function<void(const std::filesystem::path& scratch)> on_end;
  /// Hears the share of a launch that is done, first 0, then some times a second, and last 1.
  std::function<void(const std::string& kernel, double share)> on_progress;
};

/// A line of the program that makes a call.
struct CallSite {
  std::string call;  ///< "cudaMemcpy"
  std::string file;
  int line = 0;         ///< 0 where it is not known
  int nth_on_line = 0;  ///< from 0, among the calls of this function on that line
};

/// One allocation, copy, launch or wait.
struct CallRecord {
  const CallSite* site = nullptr;
  const std::string* kernel = nullptr;  ///< for a launch
  int stream = 0;           ///< 0 for the default one; the others count up as they are made
  const char* result = "";  ///< "cudaSuccess"
};

/// All launches of one kernel. Times are estimates.
struct KernelSummary {
  std::string name;
  std::int64_t launches = 0;
  double time_ms = 0;
  double longest_ms = 0;
  Limit bound = Limit::Launch;  ///< this and the next: of the longest launch
  std::string reason;
};

/// Past this many, calls are only counted.
constexpr std::size_t max_recorded_calls = 250'000;

struct ProgramRun {
  std::vector<Finding> faults;
  std::vector<Finding> advice;
  std::optional<int> exit_code;  ///< 128 plus the signal after a crash; none if it was stopped
  std::string output;
  std::string errors;  ///< what it wrote to standard error

  std::vector<CallRecord> calls;
  std::int64_t call_count = 0;
  std::vector<KernelSummary> kernels;  ///< in the order of their first launches
  std::int64_t launch_count = 0;
  Coverage coverage;
  std::int64_t copied_bytes = 0;  ///< this and the next: between the host and the device
  double copy_ms = 0;
  bool read_event_times = false;
  bool read_host_clock = false;
  std::optional<Plan> saved_launch;
  ProgramHistory history;

  std::shared_ptr<const void> names;  ///< keeps alive what `calls` points to
};

/// Throws `ProcessError` where the program cannot be started.
ProgramRun run_program(const RunRequest& request, const std::stop_token& stop = {});

}  // namespace wg
