#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// When the window draws, and how long its frames take.
class Pacing {
 public:
  enum class Activity {
    Still,    ///< nothing changes until an event
    Ticking,  ///< figures are coming in
    Moving,
  };

  /// How long to wait for an event; negative for ever.
  double patience_s(Activity activity) const;
  void note_input() { last_input_ = Clock::now(); }
  /// Dear ImGui lays a change out over a few frames.
  void ask_for_frames() { frames_owed_ = 3; }
  bool at_rest() const { return frames_owed_ == 0; }

  /// A frame that shows nothing new has no swap to hold it to the screen's rate.
  static void wait_as_for_a_swap(Clock::time_point frame_start);

  /// `work_ms` is empty for a frame that had nothing to paint.
  void note_frame(std::optional<double> work_ms, bool dragging);
  void note_change(const Shown& shown, double canvas_ms);
  void report(DisplayFacts& facts);

 private:
  int frames_owed_ = 3;
  Clock::time_point last_input_ = Clock::now();
  Clock::time_point last_report_;
  Clock::time_point last_frame_;
  double drag_ms_ = 0;
  int drag_frames_ = 0;
  double frames_a_second_ = 0;
  std::vector<double> frames_ms_;
  std::vector<double> changes_ms_;
  std::string change_kind_;
  std::weak_ptr<const Job> changed_job_;
};

}  // namespace wg
