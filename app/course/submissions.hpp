// Finds the submissions in a class's folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wg {

struct Submission {
  std::string name;     ///< for its row: below the folder, where only that was given
  std::string student;  ///< the name of their folder, or of their file where they have none
  std::string path;     ///< of a file, or of a folder that holds one program
  bool is_among_others = false;  ///< other students' work lies in its folder
  std::string problem;           ///< why it cannot be checked
};

struct ClassList {
  std::vector<Submission> submissions;  ///< in the order of their names
  std::vector<std::string> left_out;    ///< "notes.txt: it is no .cu file"
};

struct ClassRules {
  std::vector<std::filesystem::path> own_files;  ///< the exercise's, with the answer first
  bool has_programs = false;    ///< so a student's folder is one submission, and not one a file
  bool is_one_student = false;  ///< a folder that is given is a student's, and not the class's
};

/// `given` are files and folders. Throws `std::runtime_error` where a class has no submission.
ClassList list_submissions(const std::vector<std::string>& given, const ClassRules& rules);

/// By its name: whether it is a `.cu`, `.cpp` or `.c` file.
bool is_program_source(const std::filesystem::path& file);
/// Whether a file among others' submissions may include this one: a header that lies beside it.
bool is_shared_header(const std::filesystem::path& name);
/// The files at any depth, by their paths below `folder`. Hidden ones are left out.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

}  // namespace wg
