#include "window/pacing.hpp"

#include <thread>

#include "core/text.hpp"

namespace wg {
namespace {

void keep_latest(std::vector<double>& times_ms, double time_ms, std::size_t most) {
  if (times_ms.size() == most) times_ms.erase(times_ms.begin());
  times_ms.push_back(time_ms);
}

}  // namespace

double Pacing::patience_s(Activity activity) const {
  constexpr double tooltip_ms = 1000;
  if (frames_owed_ > 0) return 0;
  if (activity == Activity::Moving) return 0.004;  // the swap sets the pace where there is vsync
  return activity == Activity::Ticking || ms_since(last_input_) < tooltip_ms ? 0.125 : -1;
}

void Pacing::wait_as_for_a_swap(Clock::time_point frame_start) {
  std::this_thread::sleep_until(frame_start + std::chrono::milliseconds(7));
}

void Pacing::note_frame(std::optional<double> work_ms, bool dragging) {
  frames_owed_ = std::max(frames_owed_ - 1, 0);
  const double interval_ms = ms_since(std::exchange(last_frame_, Clock::now()));
  if (work_ms) keep_latest(frames_ms_, *work_ms, 31);
  if (!dragging) {
    drag_frames_ = 0;
    drag_ms_ = 0;
  } else if (work_ms && drag_frames_++ > 0) {
    drag_ms_ += interval_ms;
    if (drag_frames_ > 10) frames_a_second_ = 1000 * (drag_frames_ - 1) / drag_ms_;
  }
}

void Pacing::note_change(const Shown& shown, double canvas_ms) {
  const std::string kind = route_name(shown) + shown.job->name() + to_text(shown.job->problem.size);
  if (changed_job_.lock() == shown.job) return;
  changed_job_ = shown.job;
  // A kernel's first frame also pays for buffers, uploads and loading it.
  if (std::exchange(change_kind_, kind) != kind) {
    changes_ms_.clear();
  } else {
    keep_latest(changes_ms_, shown.job->making_ms + shown.delivery_ms + canvas_ms, 7);
  }
  last_report_ = {};
}

void Pacing::report(DisplayFacts& facts) {
  constexpr double steady_ms = 400;  // a figure that changes faster cannot be read
  facts.frames_a_second = frames_a_second_;
  if (ms_since(last_report_) < steady_ms) return;
  last_report_ = Clock::now();
  facts.frame_ms = summarize(frames_ms_).median_ms;
  facts.change_ms = summarize(changes_ms_).median_ms;
}

}  // namespace wg
