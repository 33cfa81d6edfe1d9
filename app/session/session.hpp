#pragma once

#include <utility>

#include "session/job_slot.hpp"
#include "session/results.hpp"
#include "session/sweep_slot.hpp"

namespace wg {

struct SessionProblems {
  std::vector<std::string> messages;  ///< for the user
  /// Set where the scene's picture, or that of A, could not be had: the last one that could. The
  /// session asks for the bad one again unless the caller changes its scene.
  std::optional<PictureSource> last_good, last_good_a;

  void restore_pictures(Scene& scene) const {
    if (last_good) scene.setup.source = *last_good;
    if (last_good_a && scene.a) scene.a->source = *last_good_a;
  }
};

/// Turns a changing scene into pixels and results. One thread calls it, and never waits long.
class Session {
 public:
  /// `wake` is called on other threads when an update is due.
  Session(Screen& screen, const ImageLimits& limits, std::function<OpenedDevice()> open,
          const std::function<void()>& wake);

  void update(const Scene& scene, const RequestedResults& requested);
  const Results& results() const { return results_; }
  /// What has gone wrong since the last call.
  SessionProblems take_problems();
  /// Null while CUDA starts.
  const Machine* machine() { return worker_.machine(); }

  void reload_picture() { b_.picture().reload(); }
  void reload_kernel() {
    b_.reload_kernel();
    program_.reload();
  }
  void reload_card() { cards_.reload(); }
  /// Gives up the frame in hand, or else the check, until the scene changes.
  void stop_work();
  // These three answer a frame that is held back.
  void allow_slow() { frames_.allow_slow(); }
  void allow_unchecked();
  void retry() { frames_.retry(); }

  ProgramSlot& program() { return program_; }
  SweepSlot& block_sweep() { return block_sweep_; }
  SweepSlot& variant_sweep() { return variant_sweep_; }
  SweepSlot& comparison() { return comparison_; }

 private:
  void update_jobs(const Scene& scene);
  void update_program(const Scene& scene, const RequestedResults& requested);
  /// Takes away the picture of another file, and all that was worked out from it.
  void forget_shown();
  JobPtr before_job(const Scene& scene);
  void update_times();
  void update_sweeps(const RequestedResults& requested);
  void estimate_sweeps();
  void update_sm_map(const View& view, const RequestedResults& requested);
  // These return true while a result is still being made.
  bool update_estimate(const Scene& scene, const RequestedResults& requested);
  bool update_check(const RequestedResults& requested);
  bool update_traces(const View& view, const RequestedResults& requested);
  bool update_stepping(const View& view, const RequestedResults& requested);

  Worker worker_;
  Frames frames_;
  JobSlot b_, a_;
  ProgramSlot program_;
  JobPtr original_;
  std::shared_ptr<Stopwatch> stopwatch_;
  JobPtr timed_;
  bool was_paused_ = false;
  std::shared_ptr<SmProbe> sm_probe_;
  std::pair<JobPtr, int> probed_;
  CardSlot cards_;
  SweepSlot block_sweep_, variant_sweep_, comparison_;
  Latest<JobPtr, LaunchTotals> totals_, totals_a_;
  Latest<JobPtr, IdleThreads> idle_;
  WorkProgress check_progress_;
  JobPtr stopped_check_;
  Latest<JobPtr, Checked> check_;
  Latest<CurveRequest, BlockCurve> curve_;
  Latest<OverlayRequest, OverlayMap> overlay_;
  Latest<InspectionRequest, Inspection> inspection_;
  Latest<StepRequest, Stepping> stepping_;
  Latest<EstimateRequest, SweepResult> estimate_;
  /// By the filter in use and the card's architecture.
  Latest<std::pair<std::string, int>, bool> built_ins_;
  std::set<std::string> told_failures_;
  Results results_;
};

}  // namespace wg
