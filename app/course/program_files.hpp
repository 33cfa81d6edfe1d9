// Which files make up a submission that is a program. Only these are copied to where it is built,
// so the compiler can reach nothing else.
#pragma once

#include "course/exercise.hpp"
#include "course/grade.hpp"

namespace wg {

struct ProgramFiles {
  std::vector<SourceFile> files;     ///< each is named by its path below the submission's folder
  std::vector<std::string> sources;  ///< those to compile, the main one first
};

/// Whether a supplied source includes the student's file, by the exercise's name.
bool includes_students_file(const SourceFile& source, const Exercise& exercise);

/// The file with its `more_sources`, or the sources in a folder; and the headers that they include.
/// The `supplied` files count in place of any that have their names. Throws `KernelError`.
ProgramFiles files_of_program(const Exercise& exercise, const std::vector<SourceFile>& supplied,
                              const KernelChoice& submission, const SubmissionForm& form);

/// The answer, with any headers of its own.
ProgramFiles files_of_answer(const Exercise& exercise, const std::vector<SourceFile>& supplied);

}  // namespace wg
