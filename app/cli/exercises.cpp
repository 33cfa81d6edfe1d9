#include <iostream>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "course/coursework.hpp"

namespace wg {
namespace {

/// As `//` lines that fit a page.
std::string as_comment(const std::string& paragraph) {
  constexpr std::size_t columns = 72;
  std::string text;
  std::string line = "//";
  std::istringstream words(paragraph);
  for (std::string word; words >> word; line.append(" ").append(word)) {
    if (line.size() > 2 && line.size() + word.size() >= columns)
      text += std::exchange(line, "//") + "\n";
  }
  return text + line + "\n";
}

void print_skeleton(const Exercise& exercise) {
  require_skeleton(exercise);
  std::cout << as_comment(exercise.title);
  for (const std::string& paragraph : exercise.goal) std::cout << "//\n" << as_comment(paragraph);
  for (const Budget& budget : exercise.budgets)
    std::cout << "//\n" << as_comment(to_text(budget) + ".");
  std::cout << '\n' << exercise.skeleton;
}

}  // namespace

ExercisePtr exercise_named(const std::string& name) {
  if (ExercisePtr exercise = find_exercise(name)) return exercise;
  throw UsageError("there is no exercise \"" + name +
                   "\"; use a .cu file, or one that warpglass exercises lists");
}

void run_exercises(const Arguments& arguments) {
  if (!arguments.exercise.empty()) return print_skeleton(*exercise_named(arguments.exercise));
  const Coursework coursework = users_coursework();
  std::vector<std::vector<std::string>> rows;
  for (const ExercisePtr& exercise : coursework.exercises()) {
    rows.push_back({printable(exercise->is_built_in ? exercise->name : exercise->answer.path),
                    printable(exercise->title), coursework.progress(*exercise).word()});
  }
  std::cout << table_text(rows, 3);
}

}  // namespace wg
