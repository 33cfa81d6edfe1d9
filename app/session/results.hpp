#pragma once

#include "measure/estimates.hpp"
#include "measure/residency.hpp"
#include "measure/sm_map.hpp"
#include "measure/stopwatch.hpp"
#include "session/frames.hpp"
#include "session/program_slot.hpp"
#include "trace/inspection.hpp"
#include "trace/overlay_map.hpp"
#include "trace/stepping.hpp"
#include "trace/totals.hpp"

namespace wg {

/// What the user is looking at, and so what is worth working out beyond the picture and its time.
struct RequestedResults {
  Point first_visible;
  Point last_visible;
  bool sees_threads = false;  ///< zoomed in far enough to tell warps apart
  std::optional<Point> hovered;
  std::optional<ThreadPlace> thread;      ///< to inspect, in place of a pixel
  std::optional<std::int64_t> writer_of;  ///< the element whose block is to be stepped
  bool paused = false;
  bool minimised = false;

  bool wants_counts = false;
  bool wants_counts_of_a = false;
  bool wants_inspection = false;
  bool wants_steps = false;
  bool wants_sm_map = false;
  bool wants_curve = false;
  bool wants_block_sweep = false;
  bool wants_variant_sweep = false;
  bool wants_estimate = false;
  bool wants_large_estimate = false;
  bool wants_check = false;  ///< of a sound built-in kernel too; any other is always checked
  std::string card;          ///< to estimate for, where the scene names none
};

/// All that is known about the scene at one moment. A pointer is null until its result is in, and
/// each result is of the job on show.
struct Results {
  JobPtr wanted;  ///< the latest that could be made; it differs from the shown one until it has run
  JobPtr wanted_a;
  KernelFilePtr file;  ///< the scene's, even while it does not compile; null if it cannot be read
  std::shared_ptr<const KernelError> job_error;  ///< why the scene has no job
  std::shared_ptr<const KernelError> job_error_a;
  ProgramResults program;   ///< empty unless the scene has one. `wanted` is then its chosen launch
  bool is_current = false;  ///< the job on show is the scene's
  std::optional<Shown> shown;
  std::optional<Shown> before;
  std::optional<Frame> held_back;
  std::optional<double> busy_ms;
  std::optional<Forecast> frame_forecast;
  std::optional<Forecast> check_forecast;
  double compiling_ms = 0;
  std::optional<float> load_progress;
  std::string why_no_gpu;
  std::optional<Times> times;
  std::optional<Times> recorded;
  CardPtr card;  ///< never null: the GPU that times the wanted job, or else the picked card
  bool card_is_at_hand = false;
  std::shared_ptr<const SweepRow> estimate;  ///< on `card`; it may lag behind the wanted job
  std::shared_ptr<const SweepRow>
      large_estimate;  ///< of the same kernel, where `estimate` is small
  std::shared_ptr<const LaunchTotals> totals;
  std::shared_ptr<const LaunchTotals> totals_a;
  std::shared_ptr<const IdleThreads> idle;
  std::shared_ptr<const OverlayMap> overlay;  ///< may lag by a job, so that it does not blink
  std::shared_ptr<const Inspection> inspection;
  std::shared_ptr<const Stepping> stepping;  ///< may lag by a block
  std::shared_ptr<const SmMap> sm_map;
  std::shared_ptr<const BlockCurve> curve;
  std::shared_ptr<const Checked> check;  ///< of the wanted job, which need not have run
  std::string check_failure;
  std::string trace_failure;  ///< why there are no counts, overlays or inspections
  bool has_picture = false;   ///< the scene's picture is up, or never will be
  bool settled = false;       ///< nothing more is on its way but further samples

  const Job* job() const { return shown ? shown->job.get() : nullptr; }
};

}  // namespace wg
