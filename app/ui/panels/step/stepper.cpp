#include "ui/panels/step/parts.hpp"

namespace wg {
namespace {

steps::Bookmark bookmark_in(const View& view) {
  return {view.step_warp, view.step_line, view.step_visit, view.step_after, view.step_together};
}

void put_bookmark(View& view, const steps::Bookmark& mark) {
  view.step_warp = mark.warp;
  view.step_line = mark.line;
  view.step_visit = mark.visit;
  view.step_after = mark.after;
  view.step_together = mark.together;
}

void take_moment(Stepper& stepper, const View& view) {
  stepper.bookmark = bookmark_in(view);
  stepper.moment = stepper.cursor->moment();
  stepper.has_moved = true;
}

int most_lane_lines(const steps::Recording& recording) {
  int most = 0;
  for (const steps::Step& step : recording.steps) {
    int lines = 0;
    for (const steps::Touch& touch : recording.touches_of(step)) lines += lane_lines_of(touch);
    most = std::max(most, lines);
  }
  return most;
}

/// True where there is a cursor, which is then at the scene's place.
bool follow_scene(Workbench& bench) {
  Stepper& stepper = stepper_of(bench);
  const View& view = bench.scene.view;
  const auto stepping = bench.shows(Panel::Step) ? bench.results().stepping : nullptr;
  if (stepping != stepper.stepping) {
    stepper.moment = {};
    stepper.cursor.reset();
    stepper.stepping = stepping;
    if (!stepping || !stepping->recording) return false;
    stepper.cursor.emplace(stepping->recording, bookmark_in(view));
    stepper.most_lane_lines = most_lane_lines(*stepping->recording);
    take_moment(stepper, view);
  } else if (stepper.cursor && stepper.bookmark != bookmark_in(view)) {
    stepper.cursor->go_to(bookmark_in(view));
    take_moment(stepper, view);
  }
  return stepper.cursor.has_value();
}

}  // namespace

void keep_stepper_place(Workbench& bench) {
  put_bookmark(bench.scene.view, stepper_of(bench).cursor->bookmark());
  take_moment(stepper_of(bench), bench.scene.view);
}

void update_stepper(Workbench& bench) {
  Stepper& stepper = stepper_of(bench);
  if (std::exchange(stepper.wants_toggle, false)) toggle_stepper_play(bench);
  stepper.playing = follow_scene(bench) && stepper.playing;
  if (!stepper.playing) return;
  stepper.lines_due += std::min(ImGui::GetIO().DeltaTime, 0.25F) * stepper.lines_per_second;
  if (stepper.lines_due < 1) return;
  steps::Cursor& cursor = *stepper.cursor;
  for (; stepper.playing && stepper.lines_due >= 1; --stepper.lines_due) {
    cursor.move(steps::Stride::Line, true);
    stepper.playing =
        !cursor.at_end() && !std::ranges::binary_search(cursor.faults(), cursor.position());
  }
  keep_stepper_place(bench);
}

void move_stepper(Workbench& bench, steps::Stride stride, bool forwards) {
  if (stride == steps::Stride::Turn && bench.shows(Panel::Step)) {
    bench.scene.view.step_together = false;
  }
  if (!follow_scene(bench)) return;
  stepper_of(bench).playing = false;
  stepper_of(bench).cursor->move(stride, forwards);
  keep_stepper_place(bench);
}

void toggle_stepper_play(Workbench& bench) {
  if (!follow_scene(bench)) return;
  Stepper& stepper = stepper_of(bench);
  stepper.playing = !stepper.playing;
  stepper.lines_due = 1;
  if (stepper.playing && stepper.cursor->at_end()) stepper.cursor->seek(0);
}

bool click_stepper(Workbench& bench, bool forwards) {
  if (!follow_scene(bench)) return false;
  if (bench.lecture) {
    // A lesson's step lends the stepper a few presses, from its own place up to a barrier.
    const View& given = bench.lecture->step().scene.view;
    if (given.panel != Panel::Step) return false;
    steps::Bookmark start = bookmark_in(given);
    start.together = bench.scene.view.step_together;
    steps::Cursor bound = *stepper_of(bench).cursor;
    bound.go_to(start);
    for (int press = 0; forwards && press < given.step_clicks; ++press) {
      bound.move(steps::Stride::Line, true);
      if (std::ranges::binary_search(bound.barriers(), bound.position())) break;
    }
    const int position = stepper_of(bench).cursor->position();
    if (forwards ? position >= bound.position() : position <= bound.position()) return false;
  }
  move_stepper(bench, steps::Stride::Line, forwards);
  return true;
}

void open_stepper(Workbench& bench, int pass, ThreadPlace thread, int line) {
  const Index3 block = thread.block;
  View& view = bench.scene.view;
  const Dim3 threads = bench.results().wanted->plan.launches.at(pass).block;
  bench.show_panel(Panel::Step);
  view.pass = pass + 1;
  view.pixel.reset();
  bench.sought.reset();
  view.step_block = {block.x, block.y};
  view.step_block_z = block.z;
  put_bookmark(view, {static_cast<int>(threads.number_of(thread.thread) / warp_size), line});
}

bool stepper_is_playing(const Workbench& bench) {
  return stepper_of(bench).playing;
}

bool stepper_fills_window(const Workbench& bench) {
  return bench.scene.view.panel == Panel::Step && bench.is_maximised();
}

}  // namespace wg
