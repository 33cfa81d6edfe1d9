// Builds and runs a scene's whole program, and makes a job of one of its launches.
#pragma once

#include "engine/job.hpp"
#include "engine/progress.hpp"
#include "engine/task.hpp"
#include "measure/estimates.hpp"
#include "platform/files.hpp"
#include "runtime/program_run.hpp"
#include "session/timeline_totals.hpp"

namespace wg {

struct ProgramProgress {
  bool is_building = true;
  std::string kernel;                ///< of the launch in hand; empty while host code runs
  std::int64_t launches = 0;         ///< that have started
  std::optional<Forecast> forecast;  ///< of that launch
};

/// How the window follows a run, and ends it early with what it has so far.
struct RunHandle {
  Guarded<ProgramProgress> progress;
  std::stop_source stop;
};

/// All that decides what a program does.
struct ProgramOrder {
  KernelChoice file;
  ProgramChoice program;  ///< with nothing chosen to show
  CardPtr card;
  bool is_trusted = false;  ///< the user has agreed to run it where it cannot be confined
  int attempt = 0;          ///< another number runs it again

  bool operator==(const ProgramOrder&) const = default;
};

struct WrittenPicture {
  std::string name;
  Image image;
  std::string problem;  ///< why it could not be read, if so
};

/// One build of a program, and its run.
struct RanProgram {
  enum class End : std::uint8_t { Ran, Stopped, NotBuilt, NeedsTrust };

  ProgramOrder order;
  End end = End::Ran;
  std::string why_not_confined;
  RunRequest request;
  ProgramRun run;  ///< where it is not built, this has only the compiler's findings
  std::vector<std::string> labels;  ///< of `ProgramHistory::blocks`
  TimelineTotals totals;
  std::vector<WrittenPicture> pictures;
  Program listing;  ///< has only `files`: the main source, then the others and their headers
  std::map<std::string, FileStamp> files;  ///< the user's that it was built from, as they were then

  bool has_started() const { return run.names != nullptr; }
  /// Null where the history has no such launch.
  const TimelineEvent* event_of(std::int64_t launch) const;
  /// The launch that `ProgramChoice::launch` means; 0 where there is none.
  std::int64_t launch_for(int chosen) const;
};
using RanProgramPtr = std::shared_ptr<const RanProgram>;

/// What keeps it from running is a fault in the result.
RanProgram run_ordered_program(const ProgramOrder& order, RunHandle& handle);

/// One launch of a run, with its data.
struct ChosenLaunch {
  RanProgramPtr ran;
  std::int64_t number = 0;
  std::shared_ptr<const KeptLaunch> kept;  ///< null where there is a problem
  std::vector<MemoryBlock> blocks;         ///< the run's, with what this launch shows of them
  Plan plan;                               ///< with NVRTC's build, where there can be one
  std::string why_not_on_gpu;              ///< empty where a GPU can run it
  std::string problem;
  int shown_block = -1;  ///< the scene's allocation, or else the job's result
  JobPtr job;

  /// In `blocks`, or -1 for a buffer that the user did not make.
  int block_of(const Buffer& buffer) const;
};

/// Runs the program again where the run has not kept that launch.
ChosenLaunch fetch_launch(const RanProgramPtr& ran, std::int64_t number, RunHandle& handle);
/// Sets `job` and `shown_block`.
void make_launch_job(ChosenLaunch& launch, const Setup& setup, const JobOptions& options);

}  // namespace wg
