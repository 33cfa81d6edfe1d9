#pragma once

#include <functional>

#include "course/coursework.hpp"
#include "course/grading.hpp"
#include "session/latest.hpp"

namespace wg {

struct GradeRequest {
  ExercisePtr exercise;
  KernelChoice kernel;
  bool is_trusted = false;  ///< the user lets its program run where it cannot be confined
  bool operator==(const GradeRequest&) const = default;
};

struct Graded {
  GradeRequest request;
  std::shared_ptr<const Grader> grader;  ///< for the next request of the same exercise
  Grade grade;
};

/// The exercise that the student is working on.
struct Attempt {
  Attempt(ExercisePtr exercise, std::string path, const std::function<void()>& wake);

  ExercisePtr exercise;
  std::string path;  ///< of the student's kernel
  Progress progress;
  std::optional<std::string> earlier_text;  ///< what "Start over" last replaced
  int hint = -1;                            ///< the one on show
  std::size_t shown_case = 0;               ///< that the program's view runs
  Latest<GradeRequest, Graded> grading;
  /// The latest. It stays while the next is on its way, so that the card does not blink.
  std::shared_ptr<const Graded> graded;
  bool is_current = false;  ///< it is of the text in the editor
  bool is_busy = true;
  std::string unsaved_text;  ///< that could not be saved, and is not tried again
};

struct ListedExercise {
  ExercisePtr exercise;
  Progress progress;
};

struct ExerciseState {
  std::function<void()> wake = [] {};
  std::vector<ListedExercise> list;  ///< empty unless it is on show
  std::unique_ptr<Attempt> attempt;
};

}  // namespace wg
