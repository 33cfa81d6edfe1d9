// A handed-in kernel, without the choices that are not its own to make.
#pragma once

#include "course/exercise.hpp"
#include "course/shared_data.hpp"

namespace wg {

/// The submission with its kernel chosen, the exercise's headers, and its launch settled. Where it
/// says nothing of its launch and the exercise has no skeleton, there may be two launches that it
/// could mean, and either will do. Throws `KernelError`.
std::vector<KernelFile> files_to_grade(const Exercise& exercise, const Leader& leader,
                                       const Setup& submission, const std::stop_token& stop);

/// The submission on the inputs, the size and the parameters of `filter`, whatever its own lines
/// say. The overrides of `submission` are the grader's, and count. Throws `KernelError`.
KernelFilePtr file_to_grade(const Filter& filter, const Setup& submission);

}  // namespace wg
