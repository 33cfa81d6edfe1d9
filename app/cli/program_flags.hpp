// The part of a command line that is about a whole program.
#pragma once

#include "cli/scene_flags.hpp"

namespace wg {

/// Moves nvcc's flags, and all that follows `--`, from `words` into `program`.
void take_program_words(std::vector<std::string>& words, ProgramArguments& program);

/// Decides whether the command is about a program or a kernel file. For a program it moves the
/// files from `flags` into `Arguments::program`. Throws `UsageError`.
void take_program_files(SceneFlags& flags, Arguments& arguments);

/// Call once the scene has been read. The window gets its program from the scene, and the other
/// commands from `Arguments::program`, so this moves it to where it is needed.
void join_program_and_scene(const SceneFlags& flags, Arguments& arguments);

}  // namespace wg
