#include "course/grading.hpp"

#include "course/kernel_grading.hpp"
#include "course/program_grading.hpp"

namespace wg {

Grader::Grader(ExercisePtr exercise, const Setup& given, const std::stop_token& stop,
               const ProgramRules& rules)
    : exercise_(std::move(exercise)) {
  if (exercise_->has_answer && !exercise_->is_program()) {
    kernel_ = std::make_shared<KernelAnswers>(run_kernel_answers(*exercise_, given, stop));
    return;
  }
  if (given.source != PictureSource{}) {
    throw KernelError(exercise_->file_name(), 0,
                      "this exercise has its own data, so give no picture and no size");
  }
  if (exercise_->is_program()) {
    program_ = std::make_shared<ProgramGrading>(exercise_, rules, stop);
  } else {
    kernel_ = std::make_shared<KernelAnswers>(load_kernel_answers(*exercise_));
  }
}

Grade Grader::grade(const Setup& submission, const RunControl& control,
                    const SubmissionForm& form) const {
  return program_ ? program_->grade(submission.kernel, form, control)
                  : grade_kernel(*exercise_, *kernel_, submission, form, control);
}

Grade Grader::ungraded() const {
  return program_ ? program_->ungraded() : ungraded_kernel(*exercise_, *kernel_);
}

JobPtr Grader::answer() const {
  return kernel_ && exercise_->has_answer ? kernel_->at_sizes.front().job : nullptr;
}

std::string Grader::shared_folder() const {
  return program_ ? program_->shared_folder() : "";
}

}  // namespace wg
