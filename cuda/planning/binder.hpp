#pragma once

#include "planning/filter_inputs.hpp"
#include "planning/guess.hpp"
#include "planning/planner.hpp"

namespace wg {

/// A compiled file with a line for everything, stated or guessed.
struct Draft {
  const KernelFile& file;
  const Planning& planning;
  const FilterInputs& inputs;
  ProgramPtr program;
  Directives directives;
  std::vector<Launchable> launches;
  std::vector<Subject> subjects;
  std::set<std::string> guessed;
};

/// The user's block, where it is to replace that of `lines`.
std::optional<Dim3> chosen_block(const KernelFile& file, const Planning& planning,
                                 const LaunchLines& lines);

/// Works out every line. Throws `KernelError`.
KernelPlan bind(const Draft& draft);

}  // namespace wg
