// What a lecturer hands out of an exercise. It has no answer, and nothing of the hidden cases.
#pragma once

#include "course/grading.hpp"

namespace wg {

// Both throw `KernelError` where the exercise has no skeleton.

/// The skeleton, with the goal and the budgets as a comment.
std::string skeleton_with_goal(const Exercise& exercise);

/// Writes the exercise, the files that it needs and the results that it expects into `folder`,
/// which must be new or empty. Returns the exercise's path there. Also throws as `Grader` does.
std::filesystem::path write_students_copy(const ExercisePtr& exercise,
                                          const std::filesystem::path& folder,
                                          const ProgramRules& rules);

}  // namespace wg
