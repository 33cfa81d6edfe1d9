// The files in an exercise's folder that a submission, or a student, may have.
#pragma once

#include "course/exercise.hpp"

namespace wg {

/// The names in the `#include` lines of a file, whether in quotes or in angle brackets.
std::vector<std::string> includes_of(const SourceFile& file);

/// Whether it is a regular file that lies below `folder`, even once links are followed.
bool is_file_below(const std::filesystem::path& file, const std::filesystem::path& folder);

// The rest throw `KernelError`.

/// The sources that the course supplies, the headers that they and the skeleton include from the
/// exercise's folder, and those that these include.
std::vector<SourceFile> handed_out_headers(const Exercise& exercise);

/// What the program finds in its folder: the files of the `data` lines, and those that its
/// arguments name. None of them is the answer, or what the case expects.
std::vector<NamedFile> data_files_of(const Exercise& exercise, const Case& each);

/// The bytes of a file that the case names.
std::string bytes_for_case(const Exercise& exercise, const Case& each, const std::string& path);

/// All that a student needs beside the skeleton, by their paths below the exercise's folder.
std::set<std::string> handed_out_files(const Exercise& exercise);

/// Its own file, and then every file that it names.
std::vector<std::filesystem::path> files_of_exercise(const Exercise& exercise);

}  // namespace wg
