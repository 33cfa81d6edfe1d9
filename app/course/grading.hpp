// Holds submissions to an exercise, whether that is a kernel or a program.
#pragma once

#include <chrono>

#include "course/grade.hpp"
#include "trace/checking.hpp"

namespace wg {

struct KernelAnswers;
class ProgramGrading;

/// How programs are run.
struct ProgramRules {
  bool is_trusted = false;  ///< they may run even where this system cannot confine them
  std::optional<std::chrono::seconds> timeout;  ///< for each case
  /// Of a grader of the same exercise in another process, whose work need not be done again.
  std::string shared_folder;
};

class Grader {
 public:
  /// Runs the answer at each size, or in each case. `given` may replace a kernel's picture and its
  /// `size` and `arg` lines. Throws `KernelError` for a fault in the exercise, which is no fault of
  /// a submission's, and `std::runtime_error` where programs cannot be built or confined.
  Grader(ExercisePtr exercise, const Setup& given = {}, const std::stop_token& stop = {},
         const ProgramRules& rules = {});

  const ExercisePtr& exercise() const { return exercise_; }
  /// `submission` names a file, or for a program a folder. The grade means nothing once `control`
  /// asks to stop.
  Grade grade(const Setup& submission, const RunControl& control = {},
              const SubmissionForm& form = {}) const;
  /// With its sizes or cases, none of them tried.
  Grade ungraded() const;
  /// The answer at the first size; null for a program, and where there is no answer.
  JobPtr answer() const;
  /// For `ProgramRules`.
  std::string shared_folder() const;

 private:
  ExercisePtr exercise_;
  std::shared_ptr<const KernelAnswers> kernel_;  ///< this or the next
  std::shared_ptr<const ProgramGrading> program_;
};

}  // namespace wg
