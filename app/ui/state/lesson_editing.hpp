// What the window does with a lecturer's own lessons. Failures become notices.
#pragma once

#include "scene/lesson_file.hpp"
#include "ui/state/workbench.hpp"

namespace wg {

/// The state of the sheet that edits the open lesson.
struct LessonEditing {
  LessonFile file;
  int index = 0;
  Step words;          ///< of that step, as they are typed
  int selections = 0;  ///< counts how often `words` have been replaced
  std::string problem;
  Scene scene_of_open_step;  ///< as the file had it when the sheet opened

  void select(int step);
  void save_words();
  /// Then selects the step `next_index`.
  void apply(const std::function<void(LessonFile&)>& change, int next_index);
};

/// A built-in lesson is first copied into the user's data folder.
void start_editing_lesson(Workbench& bench);
/// Shows the step that is selected.
void finish_editing_lesson(Workbench& bench);

/// The scene on show, as a step keeps it.
Scene scene_for_step(const Workbench& bench);

/// Puts the open lesson first among the recent ones, if it is a file.
void note_recent_lesson(Workbench& bench);

}  // namespace wg
