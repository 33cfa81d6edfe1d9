#include "ui/state/exercises.hpp"

#include "platform/atomic_file.hpp"
#include "ui/state/files.hpp"
#include "ui/state/kernel_files.hpp"

namespace wg {
namespace {

void grade_in_background(const GradeRequest& request, const Graded* previous,
                         const std::function<void(Graded)>& publish, const std::stop_token& stop) {
  const auto grader = previous != nullptr
                          ? previous->grader
                          : std::make_shared<Grader>(request.exercise, Setup{}, stop,
                                                     ProgramRules{request.is_trusted});
  if (stop.stop_requested()) return;
  Grade grade = grader->grade({.kernel = request.kernel}, {stop});
  if (!stop.stop_requested()) publish({request, grader, std::move(grade)});
}

Scene scene_for(const Exercise& exercise, const std::string& path) {
  if (exercise.is_program()) {
    return {{.kernel = {path}, .program = {.is_on = true}},
            {.panel = Panel::Source, .timing = Timing::Off, .layout = WindowLayout::Program}};
  }
  Scene scene{{.kernel = {path}, .source = {.pattern = exercise_pattern}},
              {.panel = Panel::Source, .timing = Timing::Off}};
  // The grader's first size, so that the editor and the card speak of the same values.
  scene.setup.source.size = exercise.first_size.value_or(default_check_size);
  // So that the picture and the editor mark what differs from the answer.
  scene.setup.kernel.overrides["expect"] =
      exercise.is_built_in
          ? exercise.name
          : std::filesystem::absolute(exercise.answer.path).lexically_normal().string();
  return scene;
}

void complain_of_saving(Workbench& bench, const std::runtime_error& error) {
  bench.notices.complain(std::string("Your work on this exercise is not saved: ") + error.what());
}

void save_attempt(Workbench& bench, Attempt& attempt) {
  const OpenKernel* kernel = bench.editing.current();
  if (kernel == nullptr || !kernel->copy.is_dirty() || kernel->copy.is_draft() ||
      kernel->copy.has_conflict() || kernel->copy.text() == attempt.unsaved_text) {
    return;
  }
  try {
    bench.editing.with_copy(bench.scene.setup, &WorkingCopy::save);
  } catch (const std::runtime_error& error) {
    attempt.unsaved_text = kernel->copy.text();
    complain_of_saving(bench, error);
  }
}

void take_grade(Workbench& bench, Attempt& attempt) {
  // The sliders and the corrections beside the picture are for exploring, and are not handed in.
  const RanProgramPtr& ran = bench.results().program.latest;
  const GradeRequest request{attempt.exercise,
                             {attempt.path, bench.scene.setup.kernel.text},
                             ran && ran->order.is_trusted};
  attempt.grading.want(request);
  attempt.is_busy = attempt.grading.busy();
  const auto before = std::exchange(attempt.graded, attempt.grading.result());
  attempt.is_current = attempt.graded && attempt.graded->request == request;
  if (attempt.graded == before || !attempt.graded->grade.passed()) return;
  attempt.progress.has_passed = true;
  try {
    users_coursework().note_pass(*attempt.exercise,
                                 attempt.graded->request.kernel.text.value_or(""));
  } catch (const std::runtime_error& error) {
    complain_of_saving(bench, error);
  }
}

}  // namespace

Attempt::Attempt(ExercisePtr exercise, std::string path, const std::function<void()>& wake)
    : exercise(std::move(exercise)),
      path(std::move(path)),
      progress(users_coursework().progress(*this->exercise)),
      earlier_text(users_coursework().earlier_text(*this->exercise)),
      grading(grade_in_background, wake, Priority::Low) {}

void open_exercises(Workbench& bench) {
  const Coursework coursework = users_coursework();
  bench.exercises.list.clear();
  for (const ExercisePtr& exercise : coursework.exercises()) {
    bench.exercises.list.push_back({exercise, coursework.progress(*exercise)});
  }
}

void start_exercise(Workbench& bench, const ExercisePtr& exercise) {
  ExerciseState& state = bench.exercises;
  const Coursework coursework = users_coursework();
  Scene scene = scene_for(*exercise, coursework.text_path(*exercise).string());
  try {
    require_skeleton(*exercise);
    coursework.start(*exercise);
  } catch (const KernelError& error) {
    return bench.notices.complain(error.what());
  } catch (const std::runtime_error& error) {
    complain_of_saving(bench, error);
    scene.setup.kernel.text = exercise->skeleton;
  }
  state.list.clear();
  state.attempt = std::make_unique<Attempt>(exercise, scene.setup.kernel.path, state.wake);
  bench.lecture.reset();
  bench.mode.controls_shown = false;  // the goal needs the room
  end_welcome(bench);
  show_scene(bench, scene);
  if (exercise->is_program()) show_case(bench, 0);
  update_editing(bench);
}

void show_case(Workbench& bench, std::size_t index) {
  Attempt& attempt = *bench.exercises.attempt;
  attempt.shown_case = index;
  try {
    bench.scene.setup.program =
        users_coursework().start_case(*attempt.exercise, attempt.exercise->cases.at(index));
    bench.session.program().run_again();  // a data file may have changed under the same name
  } catch (const std::runtime_error& error) {
    bench.notices.complain(error.what());
  }
}

void leave_exercise(Workbench& bench) {
  bench.exercises.attempt.reset();
  bench.mode.controls_shown = !bench.mode.presenting;
}

bool open_exercise_file(Workbench& bench, const std::string& path) {
  if (!is_exercise_file(path)) return false;
  try {
    start_exercise(bench, find_exercise(path));
  } catch (const KernelError& error) {
    bench.notices.complain(error.what());
  }
  return true;
}

void update_exercise(Workbench& bench) {
  std::unique_ptr<Attempt>& attempt = bench.exercises.attempt;
  if (attempt && (bench.lecture || bench.scene.setup.kernel.path != attempt->path))
    leave_exercise(bench);
  if (!attempt) return;
  if (!bench.editing.is_typing()) save_attempt(bench, *attempt);
  take_grade(bench, *attempt);
}

void start_over(Workbench& bench) {
  Attempt& attempt = *bench.exercises.attempt;
  try {
    bench.editing.with_copy(bench.scene.setup, [&](WorkingCopy& copy) {
      if (copy.text() == attempt.exercise->skeleton) return;
      const auto file = users_coursework().keep_earlier_text(*attempt.exercise, copy.text());
      bench.notices.inform("Your earlier text is kept in " + file.string());
      attempt.earlier_text = copy.text();
      copy.edit(attempt.exercise->skeleton);
    });
  } catch (const std::runtime_error& error) {
    return bench.notices.complain(
        std::string("Your text was left as it is, because no copy of it could be kept. ") +
        error.what());
  }
  edit_kernel(bench);  // so that Ctrl+Z goes to the editor
}

void restore_earlier_text(Workbench& bench) {
  bench.editing.with_copy(bench.scene.setup, [&](WorkingCopy& copy) {
    copy.edit(*bench.exercises.attempt->earlier_text);
  });
}

void show_next_hint(Workbench& bench) {
  Attempt& attempt = *bench.exercises.attempt;
  attempt.hint = attempt.progress.hints_shown++;
  try {
    users_coursework().note_hint(*attempt.exercise, attempt.progress.hints_shown);
  } catch (const std::runtime_error& error) {
    complain_of_saving(bench, error);
  }
}

bool save_exercise_copy(Workbench& bench, const std::string& path) {
  if (!bench.exercises.attempt) return false;
  write_file_atomically(path, bench.editing.current()->copy.text());
  bench.notices.inform("Saved a copy as " + path);
  return true;
}

}  // namespace wg
