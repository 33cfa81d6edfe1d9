// Each command prints to standard output, and throws on failure.
#pragma once

#include "cli/arguments.hpp"
#include "course/exercise.hpp"

namespace wg {

void run_window(const Arguments& arguments);
/// Returns the program's exit code.
int run_whole_program(const Arguments& arguments);
void run_render(const Arguments& arguments);
void run_trace(const Arguments& arguments);
/// Returns whether it found a fault.
bool run_check(const Arguments& arguments);
/// `check` with `Arguments::submissions`. Likewise.
bool run_grading(const Arguments& arguments);
/// `check` with `Arguments::program`. Likewise.
bool run_program_check(const Arguments& arguments);
void run_bench(const Arguments& arguments);
void run_estimate(const Arguments& arguments);
void run_calibrate(const Arguments& arguments);
void run_info(const Arguments& arguments);
void run_lessons();
void run_handout(const Arguments& arguments);
void run_exercises(const Arguments& arguments);

/// Throws `UsageError` where there is none, and `KernelError` for a bad file.
ExercisePtr exercise_named(const std::string& name);

/// What the child processes of `run_grading` run.
constexpr const char* grader_role = "grader";
int serve_grader();
/// And that of `export_handout`.
constexpr const char* handout_role = "handout";
int serve_handout();

}  // namespace wg
