#include <iostream>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "course/coursework.hpp"
#include "course/students_copy.hpp"

namespace wg {

ExercisePtr exercise_named(const std::string& name) {
  if (ExercisePtr exercise = find_exercise(name)) return exercise;
  throw UsageError("there is no exercise \"" + name +
                   "\"; use a .cu file, or one that warpglass exercises lists");
}

void run_exercises(const Arguments& arguments) {
  if (!arguments.output.empty()) {
    const auto copy = write_students_copy(exercise_named(arguments.exercise), arguments.output,
                                          {.is_trusted = arguments.program.is_trusted});
    return warn("the students' copy is " + printable(copy.string()) +
                ". Hand out its whole folder.");
  }
  if (!arguments.exercise.empty()) {
    std::cout << skeleton_with_goal(*exercise_named(arguments.exercise));
    return;
  }
  const Coursework coursework = users_coursework();
  std::vector<std::vector<std::string>> rows;
  for (const ExercisePtr& exercise : coursework.exercises()) {
    rows.push_back({printable(exercise->is_built_in ? exercise->name : exercise->answer.path),
                    printable(exercise->title), coursework.progress(*exercise).word()});
  }
  std::cout << table_text(rows, 3);
}

}  // namespace wg
