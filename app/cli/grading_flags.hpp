// What the files and flags of `check` ask to have graded, and against what.
#pragma once

#include "cli/scene_flags.hpp"
#include "course/submission_check.hpp"

namespace wg {

/// Where the files ask for a row each, moves all but a picture to `Arguments::submissions`, and
/// leaves one kernel's name for the flags to apply to. A students' copy, or an exercise with cases,
/// is its own `--expect`. Throws `UsageError`.
void take_grading_files(SceneFlags& flags, Arguments& arguments);

/// Gives `--expect` to the window's kernel. Throws `UsageError`.
void take_window_expectation(Arguments& arguments);

bool is_program_exercise(const std::string& expect);

ProgramRules program_rules_of(const Arguments& arguments);
/// Runs the answer. It says on standard error what is guessed.
SubmissionCheck check_of(const Arguments& arguments);

}  // namespace wg
