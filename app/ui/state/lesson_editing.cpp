#include "ui/state/lesson_editing.hpp"

#include <fmt/core.h>

#include "platform/folders.hpp"
#include "ui/state/files.hpp"

namespace wg {
namespace {

constexpr std::size_t most_recent_lessons = 6;

/// Returns the path of the copy, which replaces no earlier one.
std::string copy_of_built_in(const Document& lesson) {
  const std::filesystem::path folder = data_folder() / "lessons";
  std::filesystem::create_directories(folder);
  std::filesystem::path path = folder / (lesson.name + ".json");
  for (int number = 2; std::filesystem::exists(path); ++number)
    path = folder / fmt::format("{}-{}.json", lesson.name, number);
  save_lesson(path.string(), lesson);
  return path.string();
}

}  // namespace

void LessonEditing::select(int step) {
  const std::vector<Step>& steps = file.lesson().steps;
  index = std::clamp(step, 0, static_cast<int>(steps.size()) - 1);
  words = steps[index];
  ++selections;
}

void LessonEditing::save_words() {
  const int readings = file.readings();
  try {
    file.set_words(index, words);
    problem.clear();
  } catch (const std::runtime_error& error) {
    problem = std::string("Your change is not saved. ") + error.what();
    // The steps may have moved, so these words must not go to whichever has this place now.
    if (file.readings() != readings) select(index);
  }
}

void LessonEditing::apply(const std::function<void(LessonFile&)>& change, int next_index) {
  try {
    change(file);
    problem.clear();
    select(next_index);
  } catch (const std::runtime_error& error) {
    problem = std::string("Your change is not saved. ") + error.what();
    select(index);
  }
}

void start_editing_lesson(Workbench& bench) {
  if (!bench.lecture) return bench.notices.inform("Open a lesson first, or start one with Ctrl+L.");
  const Lecture& lecture = *bench.lecture;
  try {
    const bool is_built_in = !is_document_path(lecture.lesson.name);
    const std::string path = is_built_in ? copy_of_built_in(lecture.lesson) : lecture.lesson.name;
    if (is_built_in)
      bench.notices.inform("You are editing a copy of this lesson, which is " + path);
    const auto editing = std::make_shared<LessonEditing>(LessonEditing{LessonFile(path)});
    editing->select(lecture.index);
    editing->scene_of_open_step = editing->words.scene;
    bench.sheets.lesson_editing = editing;
  } catch (const std::runtime_error& error) {
    bench.notices.complain(error.what());
  }
}

void finish_editing_lesson(Workbench& bench) {
  const std::shared_ptr<LessonEditing> editing =
      std::exchange(bench.sheets.lesson_editing, nullptr);
  if (!editing->problem.empty()) bench.notices.complain(editing->problem);
  bench.lecture = {editing->file.lesson(), editing->index, true};
  // A scene that the lecturer has set up stays, unless the step now has another.
  if (bench.lecture->step().scene == editing->scene_of_open_step) return;
  remember_scene(bench);
  show_scene(bench, bench.lecture->step().scene);
}

Scene scene_for_step(const Workbench& bench) {
  Scene scene = bench.explicit_scene();
  // The step is about this place in the stepper, so the next PageDown goes on to the next step.
  if (scene.view.panel == Panel::Step) scene.view.step_clicks = 0;
  return scene;
}

void note_recent_lesson(Workbench& bench) {
  if (!bench.lecture || bench.mode.is_photographed || !is_document_path(bench.lecture->lesson.name))
    return;
  std::error_code ignored;
  const std::string path =
      std::filesystem::absolute(bench.lecture->lesson.name, ignored).lexically_normal().string();
  std::vector<std::string>& recent = bench.settings.recent_lessons;
  std::erase(recent, path);
  recent.insert(recent.begin(), path);
  recent.resize(std::min(recent.size(), most_recent_lessons));
}

}  // namespace wg
