#pragma once

#include "measure/timing_sweep.hpp"
#include "scene/document.hpp"

namespace wg {

/// Ends the program with exit code 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Command {
  Window,
  Run,
  Exec,
  Render,
  Trace,
  Check,
  Bench,
  Estimate,
  Calibrate,
  Info,
  Lessons,
  Exercises,
  Handout,
  Nothing
};

/// What `--screenshot` saves.
enum class Only { Window, Picture, Panel };

/// A whole program, as the command line gives it.
struct ProgramArguments {
  std::vector<std::string> sources;
  std::string executable;              ///< in place of sources
  std::vector<std::string> flags;      ///< nvcc's
  std::vector<std::string> arguments;  ///< its own; for `exec`, the command
  int launch = 0;                      ///< of --launch
  bool has_timeout = false;
  bool is_trusted = false;

  bool is_given() const { return !sources.empty() || !executable.empty(); }
};

struct Arguments {
  Command command = Command::Window;
  Scene scene;                     ///< from the file or the lesson's step, with the flags on top
  std::optional<Document> lesson;  ///< this and the next three: for the window
  int step = 0;
  std::vector<std::string> images;
  bool present = false;
  ProgramArguments program;
  std::string why_kernel_file;  ///< why `check` does not take its source for a program
  /// One launch of a program, which render, trace, bench and estimate take in place of a kernel.
  std::shared_ptr<const Plan> saved_launch;
  bool is_bare = false;          ///< no file or flag has said what to show
  std::string output;            ///< of -o or --screenshot
  bool without_answers = false;  ///< of a handout
  Only only = Only::Window;
  bool json = false;
  bool csv = false;
  Sweep sweep = Sweep::None;
  Cache cache = Cache::Warm;
  std::optional<int> samples;
  bool with_cpu = true;
  bool floats = false;
  bool unchecked =
      false;  ///< the GPU may run a kernel that the emulator cannot; or `run` skips its checks
  std::string expect;
  std::vector<std::string> more_sources;  ///< of a program that is held to an exercise
  std::string feedback_folder;            ///< this and the next two: reports of grading
  std::string junit_file;
  std::string gradescope_file;
  std::vector<std::string> submissions;  ///< files and folders, for a row each
  int timeout_s = 60;                    ///< for each of those, or for a program
  std::string exercise;
  std::vector<std::string> words;  ///< the command line, for a child process to read again
  std::vector<std::string> warnings;
};

/// Prints the help or the version where asked, and then the command is `Nothing`.
/// Throws `UsageError`, or `DocumentError` for a bad file.
Arguments parse_arguments(std::vector<std::string> words);

}  // namespace wg
