// Exercise files: a kernel or a program that gives the right answer, with a skeleton, a goal,
// hints, sizes or cases, and budgets. docs/exercises.md describes the format.
#pragma once

#include <memory>

#include "course/cases.hpp"
#include "scene/scene.hpp"

namespace wg {

/// What an exercise with a goal runs on at its first size, in the window and in `check` alike.
constexpr Pattern exercise_pattern = Pattern::Showcase;

/// Any kernel file is one, with no more than its answer.
struct Exercise {
  std::string name;  ///< a built-in one's, or else the file's without its ending
  bool is_built_in = false;
  std::string title;
  std::vector<std::string> goal;  ///< paragraphs
  std::vector<std::string> hints;
  std::optional<Extent> first_size;  ///< of its `size` line
  std::vector<Extent> sizes;         ///< to check at, after that of the `size` line
  std::vector<Extent> hidden_sizes;  ///< likewise, but a students' copy lacks them
  std::vector<Budget> budgets;       ///< for a program, those of all its cases
  double points = 1;                 ///< of a kernel
  std::vector<Case> cases;           ///< an exercise that has any is a program
  std::vector<std::string> sources;  ///< that the course supplies
  std::vector<std::string> flags;    ///< nvcc's
  bool has_answer = true;            ///< or else `answer` is the skeleton, as in a students' copy
  std::string results_path;          ///< what a kernel must then give
  KernelChoice answer;               ///< with its text, whose lines are where the file has them
  std::string skeleton;              ///< empty where the file marks none

  /// Whether it sets a task, and is not just a kernel to compare with.
  bool sets_a_task() const { return !goal.empty() || !budgets.empty(); }
  bool is_program() const { return !cases.empty(); }
  std::filesystem::path folder() const { return std::filesystem::path(answer.path).parent_path(); }
  /// The name of its file, which is also that of a student's.
  std::string file_name() const { return std::filesystem::path(answer.path).filename().string(); }
};

using ExercisePtr = std::shared_ptr<const Exercise>;

// These three throw `KernelError`, which names the line.
Exercise parse_exercise(const std::string& path, const std::string& text);
/// A `.cu` file, or else the built-in exercise of that name or number; null where there is none.
ExercisePtr find_exercise(const std::string& name);
/// Refuses one that cannot be handed to a student, as it has no skeleton or no goal.
void require_skeleton(const Exercise& exercise);

/// Whether the kernel file at `path` has a `goal` line. False where it cannot be read.
bool is_exercise_file(const std::string& path);

/// Whether that file is an exercise that `check` grades with no `--expect`: a program with cases,
/// or a students' copy.
bool grades_itself(const std::string& path);

/// In teaching order.
const std::vector<ExercisePtr>& built_in_exercises();

}  // namespace wg
