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
  if (std::exchange(stepper.bookmark, bookmark_in(view)) != bookmark_in(view))
    stepper.thread.reset();
  stepper.moment = stepper.cursor->moment();
  const steps::Step* step = stepper.followed().step;
  stepper.variables.clear();
  if (step != nullptr) stepper.variables = variables_after(stepper.recording(), *step);
  stepper.first_lane_line = 0;
  stepper.has_moved = true;
}

int most_lane_lines(const steps::Recording& recording) {
  constexpr std::ptrdiff_t most_variable_lines = 8;
  const auto is_local = [](const ptx::SourceVariable& each) {
    return !each.is_parameter && !each.constant;
  };
  int most = 0;
  for (const steps::Step& step : recording.steps) {
    int lines = 0;
    for (const steps::Touch& touch : recording.touches_of(step)) lines += lane_lines_of(touch);
    most = std::max(most, lines);
  }
  return most + static_cast<int>(std::min(std::ranges::count_if(recording.variables, is_local),
                                          most_variable_lines));
}

/// True where there is a cursor, which is then at the scene's place.
bool follow_scene(Workbench& bench) {
  Stepper& stepper = stepper_of(bench);
  const View& view = bench.scene.view;
  const auto stepping = bench.shows(Panel::Step) ? bench.results().stepping : nullptr;
  if (stepping != stepper.stepping) {
    stepper.moment = {};
    stepper.variables.clear();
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
  if (stepper.cursor) stepper.cursor->set_breakpoints(view.step_breakpoints);
  return stepper.cursor.has_value();
}

void keep_jump(Workbench& bench, std::optional<int> thread) {
  if (!thread) return;
  stepper_of(bench).playing = false;
  keep_stepper_place(bench);
  stepper_of(bench).thread = thread;
}

void step_in_block(View& view, Index3 block) {
  view.pixel.reset();
  view.step_block = {block.x, block.y};
  view.step_block_z = block.z;
}

/// Whether the recording on show is of the launch that the scene asks for.
bool has_wanted_launch(const Workbench& bench, const Stepping& stepping) {
  const Results& results = bench.results();
  const int number = bench.scene.setup.program.launch;
  const auto& launch = results.program.launch;
  return results.is_current && stepping.job == results.wanted && stepping.pass == bench.pass() &&
         (!launch || number == 0 || launch->number == number);
}

void follow_sought_place(Workbench& bench) {
  Stepper& stepper = stepper_of(bench);
  const Stepping& stepping = *stepper.stepping;
  if (!has_wanted_launch(bench, stepping)) return;
  if (stepper.sought_fault && stepping.block == stepper.sought_fault->block) {
    keep_jump(bench,
              stepper.cursor->go_to_fault(*std::exchange(stepper.sought_fault, std::nullopt)));
  }
  if (!stepper.sought_writer || stepping.writer_of != stepper.sought_writer) return;
  const std::int64_t element = *std::exchange(stepper.sought_writer, std::nullopt);
  const std::vector<steps::Array>& arrays = stepper.recording().arrays;
  const auto result = std::ranges::find(arrays, stepping.job->plan.result, &steps::Array::buffer);
  step_in_block(bench.scene.view, stepping.block);
  stepper.cursor->seek(0);
  const std::optional<int> thread =
      result == arrays.end()
          ? std::nullopt
          : stepper.cursor->go_to_writer(static_cast<int>(result - arrays.begin()),
                                         element * result->cell_bytes);
  keep_jump(bench, thread);
  if (!thread)
    bench.notices.inform(
        fmt::format("No thread of this launch was found that writes element {}.", element));
}

/// A program's own layout has too little room for it.
void show_stepper(Workbench& bench) {
  if (bench.scene.view.layout == WindowLayout::Program) bench.choose_layout(WindowLayout::Debug);
  bench.show_panel(Panel::Step);
  bench.sought.reset();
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
  if (stepper.cursor) follow_sought_place(bench);
  if (!stepper.playing) return;
  stepper.lines_due += std::min(ImGui::GetIO().DeltaTime, 0.25F) * stepper.lines_per_second;
  if (stepper.lines_due < 1) return;
  steps::Cursor& cursor = *stepper.cursor;
  for (; stepper.playing && stepper.lines_due >= 1; --stepper.lines_due) {
    cursor.move(steps::Stride::Line, true);
    stepper.playing = !cursor.at_end() && !cursor.is_at_breakpoint() &&
                      !std::ranges::binary_search(cursor.faults(), cursor.position());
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

void go_to_writer_in_block(Workbench& bench, int array, std::int64_t offset) {
  Stepper& stepper = stepper_of(bench);
  const std::optional<int> thread = stepper.cursor->go_to_writer(array, offset);
  keep_jump(bench, thread);
  if (thread) return;
  const steps::Array& source = stepper.recording().arrays.at(array);
  if (source.buffer >= 0 && source.buffer == stepper.stepping->job->plan.result)
    return go_to_writer_of(bench, offset / source.cell_bytes);
  bench.notices.inform("No thread of this block writes " + source.element_at(offset) + ".");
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

void open_stepper(Workbench& bench, const Finding& fault) {
  View& view = bench.scene.view;
  show_stepper(bench);
  // A program's launch is a job of its own, which has been chosen already.
  view.pass = bench.scene.setup.has_program() ? 0 : fault.pass + 1;
  step_in_block(view, *fault.block);
  put_bookmark(view, {});
  stepper_of(bench).sought_fault = fault;
  stepper_of(bench).sought_writer.reset();
}

void go_to_writer_of(Workbench& bench, std::int64_t element) {
  show_stepper(bench);
  bench.scene.view.pixel.reset();
  stepper_of(bench).sought_fault.reset();
  stepper_of(bench).sought_writer = element;
}

bool stepper_is_playing(const Workbench& bench) {
  return stepper_of(bench).playing;
}

bool stepper_fills_window(const Workbench& bench) {
  return bench.scene.view.panel == Panel::Step && bench.is_maximised();
}

}  // namespace wg
