#pragma once

#include "session/latest.hpp"
#include "session/program_runs.hpp"

namespace wg {

/// All that is known of a scene's program at one moment.
struct ProgramResults {
  RanProgramPtr latest;  ///< the last attempt, even if that did not build
  RanProgramPtr ran;     ///< the last that ran, which stays while an edit does not build
  std::shared_ptr<const ChosenLaunch> launch;  ///< may lag behind `ran` and the scene
  std::optional<ProgramProgress> running;
  std::optional<ProgramProgress> fetching;  ///< a launch's data, perhaps by running it again
  double busy_ms = 0;

  bool is_busy() const { return running || fetching; }
  /// Those of the last attempt; null before that has ended.
  const ProgramRun* findings() const { return latest ? &latest->run : nullptr; }
};

/// Keeps a setup's program run, and the job of its chosen launch made. Both happen on other
/// threads.
class ProgramSlot {
 public:
  explicit ProgramSlot(const std::function<void()>& wake)
      : runner_(run, wake, Priority::Low), chooser_(choose, wake) {}

  /// The program runs on `card`. `gpu` is the one at hand, which may time its launch.
  void update(const Setup& setup, const CardPtr& card, const std::optional<Card>& gpu);
  void clear();
  const ProgramResults& results() const { return results_; }

  void run_again() { ++attempt_; }
  /// Runs it again if one of its files has changed.
  void reload();
  /// Ends the run at once, and keeps what it has done so far.
  void stop();
  /// The user agrees that this file runs with all their rights. An empty path takes that back.
  void trust(const std::string& path) { trusted_ = path; }

 private:
  struct RunOrder {
    ProgramOrder order;
    std::shared_ptr<RunHandle> handle;
    bool is_edit = false;

    bool operator==(const RunOrder& other) const { return handle == other.handle; }
  };
  struct LaunchOrder {
    RanProgramPtr ran;
    std::int64_t number = 0;
    Setup setup;
    std::optional<Card> gpu;
    std::shared_ptr<RunHandle> handle;

    bool operator==(const LaunchOrder& other) const { return handle == other.handle; }
  };

  static void run(const RunOrder& wanted, const RanProgram* previous,
                  const std::function<void(RanProgram)>& publish, const std::stop_token& stop);
  static void choose(const LaunchOrder& wanted, const ChosenLaunch* previous,
                     const std::function<void(ChosenLaunch)>& publish, const std::stop_token& stop);
  void update_run(const Setup& setup, const CardPtr& card);
  void update_launch(const Setup& setup, const std::optional<Card>& gpu);

  std::optional<RunOrder> run_order_;
  std::optional<LaunchOrder> launch_order_;
  int attempt_ = 0;
  std::string trusted_;
  Clock::time_point ordered_;
  ProgramResults results_;
  Latest<RunOrder, RanProgram> runner_;
  Latest<LaunchOrder, ChosenLaunch> chooser_;
};

}  // namespace wg
