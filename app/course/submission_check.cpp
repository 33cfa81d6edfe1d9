#include "course/submission_check.hpp"

#include "core/text.hpp"
#include "course/kernel_submission.hpp"
#include "course/output_text.hpp"
#include "course/sizes.hpp"
#include "filters/registry.hpp"
#include "image/limits.hpp"
#include "scene/values.hpp"

namespace wg {

SubmissionCheck::SubmissionCheck(const std::string& expect, const Setup& given,
                                 const ProgramRules& rules, JobListener on_job)
    : on_job_(std::move(on_job)), filter_(find_filter(lower_case(expect))) {
  if (expect.empty() || filter_ != nullptr) return;
  if (names_a_data_file(expect)) {
    numbers_ = read_number_file(expect);
    return;
  }
  const ExercisePtr exercise = find_exercise(expect);
  if (!exercise) {
    throw OptionError("--expect",
                      "use a .cu file, a file of numbers, an exercise that warpglass exercises "
                      "lists, or one of the filters " +
                          either(names_of(all_filters())));
  }
  const JobPtr answer = grader_.emplace(exercise, given, std::stop_token(), rules).answer();
  if (answer && on_job_) on_job_(*answer, true);
}

Grade SubmissionCheck::check(const Setup& setup, const SubmissionForm& form,
                             const RunControl& control) const {
  if (grader_ && !setup.has_kernel() && !grader_->answer())
    throw OptionError("--expect", "give the file to check too");
  try {
    return grader_ && setup.has_kernel() ? grader_->grade(setup, control, form)
                                         : check_on_own_data(setup, control);
  } catch (const KernelError& error) {
    return {findings_of(error)};
  }
}

Grade SubmissionCheck::check_on_own_data(Setup setup, const RunControl& control) const {
  const KernelFilePtr file = filter_ != nullptr && setup.has_kernel()
                                 ? file_to_grade(*filter_, setup)
                                 : kernel_file_of(setup, Purpose::Trace);
  const PicturePtr picture =
      grader_ ? grader_->answer()->picture
              : make_picture(picture_request(setup, *file, Purpose::Trace), {machine_limits()});
  // Under `--expect` the kernel may not have a parameter of the filter's, but it is in use.
  const Params params = setup.params;
  if (filter_ != nullptr && filter_of(*file) == nullptr) setup.params = {};
  const JobPtr job = make_job(setup, file, picture, {Purpose::Trace});
  if (on_job_) on_job_(*job, false);
  const auto expected = [&](const Job& at_size, const std::stop_token& stop) {
    if (filter_ != nullptr) return Expectation{filter_job_for(at_size, filter_->name, params)};
    if (numbers_) return Expectation{.numbers = numbers_};
    return grader_ ? Expectation{grader_->answer()} : own_expectation(at_size, stop);
  };
  Checked checked;
  const auto keep = [&](Checked latest) { checked = std::move(latest); };
  grader_ ? check_job(job, expected(*job, {}), keep, control)
          : check_kernel(job, keep, control, expected);
  Grade grade{checked.faults,
              checked.advice,
              job,
              checked.expected,
              {{job->problem.size, checked.faults.empty() || checked.other_size}}};
  grade.coverage = checked.coverage;
  if (checked.other_size) grade.sizes.push_back({*checked.other_size, checked.faults.empty()});
  return grade;
}

Grade SubmissionCheck::failure(Finding fault) const {
  Grade grade = grader_ ? grader_->ungraded() : Grade{};
  grade.faults = {std::move(fault)};
  return grade;
}

}  // namespace wg
