// One submission's check against what `--expect` names: an exercise, a filter, a file of numbers,
// or nothing.
#pragma once

#include "course/grading.hpp"

namespace wg {

class SubmissionCheck {
 public:
  /// Hears of the answer's job and of a kernel that runs on its own data, before they are checked.
  using JobListener = std::function<void(const Job& job, bool is_answer)>;

  /// Runs the answer. Throws `OptionError` where `expect` names nothing, and else as `Grader` does.
  SubmissionCheck(const std::string& expect, const Setup& given, const ProgramRules& rules,
                  JobListener on_job = {});

  Grade check(const Setup& setup, const SubmissionForm& form = {},
              const RunControl& control = {}) const;
  /// The grade of a submission that could not be checked.
  Grade failure(Finding fault) const;
  /// Null unless `expect` names an exercise or a kernel file.
  const Grader* grader() const { return grader_ ? &*grader_ : nullptr; }

 private:
  Grade check_on_own_data(Setup setup, const RunControl& control) const;

  JobListener on_job_;
  const Filter* filter_;
  std::shared_ptr<const NumberFile> numbers_;
  std::optional<Grader> grader_;
};

}  // namespace wg
