// All that grading a kernel needs to know of the answer. A students' copy has it in files.
#pragma once

#include "course/exercise.hpp"
#include "course/shared_data.hpp"
#include "trace/comparison.hpp"
#include "trace/thread_work.hpp"

namespace wg {

/// At one size. One that was read from files has no code, so its job cannot be run.
struct KernelAnswer : Leader {
  std::shared_ptr<const ExpectedResults> results;
};

struct KernelAnswers {
  std::vector<KernelAnswer> at_sizes;  ///< the hidden ones last; none if asked to stop
  ThreadWork work;                     ///< at the first
};

/// `given` may replace the answer's picture, and its `size` and `arg` lines. Throws `KernelError`
/// for a fault in the answer.
KernelAnswers run_kernel_answers(const Exercise& exercise, Setup given,
                                 const std::stop_token& stop);

/// Writes the file `index`, and a `.npy` file beside it for each input and output.
void save_kernel_answers(const KernelAnswers& answers, const std::filesystem::path& index);
/// From its `results_path`. Throws `KernelError`.
KernelAnswers load_kernel_answers(const Exercise& exercise);

}  // namespace wg
