// Holds a kernel to an exercise: its data, its sizes, its answer and its budgets.
#pragma once

#include "course/grade.hpp"
#include "course/kernel_answers.hpp"

namespace wg {

/// With its sizes, none of them tried.
Grade ungraded_kernel(const Exercise& exercise, const KernelAnswers& answers);

Grade grade_kernel(const Exercise& exercise, const KernelAnswers& answers, const Setup& submission,
                   const SubmissionForm& form, const RunControl& control);

}  // namespace wg
