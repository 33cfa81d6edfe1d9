// What the window does with exercises. Failures become notices.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// Shows the list of them.
void open_exercises(Workbench& bench);
/// Puts the student's text, or else the skeleton, into the editor.
void start_exercise(Workbench& bench, const ExercisePtr& exercise);
/// Has the program's view run the case with this index.
void show_case(Workbench& bench, std::size_t index);
void leave_exercise(Workbench& bench);
/// False where the file is a kernel that sets no goal.
bool open_exercise_file(Workbench& bench, const std::string& path);
/// Saves the text and has it graded, after each pause in typing. Ends an exercise whose kernel has
/// left the scene.
void update_exercise(Workbench& bench);
/// Brings back the skeleton, but only once the text has been kept in a file. This and the next need
/// a kernel in the editor.
void start_over(Workbench& bench);
void restore_earlier_text(Workbench& bench);
/// There must be one left.
void show_next_hint(Workbench& bench);
/// In an exercise, "Save as" writes a copy to hand in, and the work goes on. False outside one.
/// Throws `std::runtime_error`.
bool save_exercise_copy(Workbench& bench, const std::string& path);

}  // namespace wg
