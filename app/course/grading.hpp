// Holds submissions to an exercise: its data, its sizes, its answer and its budgets.
#pragma once

#include "course/budgets.hpp"
#include "course/pairing.hpp"
#include "trace/checking.hpp"

namespace wg {

struct SizeVerdict {
  Extent size;
  std::optional<bool> passed;  ///< unset where an earlier fault left no point in trying
};

struct Grade {
  /// Those at the first size that has any, and then the budgets that are exceeded.
  std::vector<Finding> faults;
  std::vector<Finding> advice;  ///< this and `job`: at the first size
  JobPtr job;
  std::string expected;  ///< what the result was held to, if anything
  std::vector<SizeVerdict> sizes;
  Pairing pairing;                 ///< the submission's name for each of the answer's parameters
  std::vector<Spending> spending;  ///< empty unless the first size passed

  bool passed() const { return faults.empty(); }
};

class Grader {
 public:
  /// Runs the answer at each size. `given` may replace its picture and its `size` and `arg` lines.
  /// Throws `KernelError` for a fault in the answer, which is no fault of a submission's.
  Grader(ExercisePtr exercise, Setup given = {}, const std::stop_token& stop = {});

  const ExercisePtr& exercise() const { return exercise_; }
  /// `submission` names a kernel file. The grade means nothing once `control` asks to stop.
  Grade grade(const Setup& submission, const RunControl& control = {}) const;
  /// With its sizes, none of them tried.
  Grade ungraded() const;
  /// The answer at the first size.
  const JobPtr& answer() const { return answers_.front(); }

 private:
  Grade grade_sizes(const Setup& submission, const KernelFile& file,
                    const RunControl& control) const;
  void grade_work(Grade& grade, const std::stop_token& stop) const;

  ExercisePtr exercise_;
  std::vector<JobPtr> answers_;  ///< one for each size
  ThreadWork answers_work_;      ///< at the first
};

}  // namespace wg
