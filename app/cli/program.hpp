// Builds and runs the program that a command line names.
#pragma once

#include "cli/arguments.hpp"
#include "runtime/program_run.hpp"

namespace wg {

/// `run` gives it the user's own rights and terminal, and every other command confines it. Where it
/// does not build, the result has the compiler's faults and nothing else.
ProgramRun build_and_run(const Arguments& arguments);

/// The card of `--card`, or the default one.
Card card_of(const Arguments& arguments);

/// The name of its first source, or of its executable.
std::string program_name(const ProgramArguments& program);

/// For `--launch N`: runs the program up to that launch, and sets `Arguments::saved_launch`.
void take_saved_launch(Arguments& arguments);

}  // namespace wg
