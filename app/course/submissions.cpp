#include "course/submissions.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "course/supplied_files.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_cuda_source(const fs::path& file) {
  const std::string name = lower_case(file.filename().string());
  return name.ends_with(".cu") || name.ends_with(".cu.txt");
}

/// Hidden files are an editor's or an archiver's: ".git", "._blur.cu".
bool is_hidden(const fs::path& path) {
  return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

std::set<fs::path> entries_of(const fs::path& folder, std::error_code& error) {
  std::set<fs::path> entries;
  for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    if (!is_hidden(at->path())) entries.insert(at->path().filename());
  }
  return entries;
}

/// Unpacking an export often leaves one more folder around the students'.
bool only_wraps_class(const fs::path& folder, const std::set<fs::path>& entries) {
  if (entries.size() != 1 || !is_folder(folder / *entries.begin())) return false;
  std::set<fs::path> students;
  for (const fs::path& file : files_below(folder / *entries.begin())) {
    if (!is_cuda_source(file)) continue;
    if (!file.has_parent_path()) return false;
    students.insert(*file.begin());
  }
  return students.size() > 1;
}

class SubmissionFinder {
 public:
  explicit SubmissionFinder(const ClassRules& rules) : rules_(rules) {}

  void add_file(Submission file) {
    std::error_code ignored;
    const auto own = std::ranges::find_if(rules_.own_files, [&](const fs::path& each) {
      return fs::equivalent(file.path, each, ignored);
    });
    if (own == rules_.own_files.end()) return found.submissions.push_back(std::move(file));
    leave_out(file.name,
              own == rules_.own_files.begin() ? "it is the answer" : "it is the course's");
  }

  void add_class(const fs::path& folder, const fs::path& name) {
    const std::set<fs::path> entries = list(folder, name, name.string());
    const bool is_wrapped = only_wraps_class(folder, entries);
    for (const fs::path& entry : entries) {
      if (is_wrapped) {
        add_class(folder / entry, name / entry);
      } else if (is_folder(folder / entry)) {
        add_student(folder / entry, name / entry, entry.string());
      } else if (is_cuda_source(entry)) {
        add_file(
            {(name / entry).generic_string(), entry.string(), (folder / entry).string(), true});
      } else {
        leave_out(name / entry, "it is no .cu file");
      }
    }
  }

  void add_student(const fs::path& folder, const fs::path& name, const std::string& student) {
    if (!rules_.has_programs) {
      const std::size_t before = found.submissions.size();
      add_kernels(folder, name, {.student = student, .path = folder.string()});
      if (found.submissions.size() == before && rules_.is_one_student)
        found.submissions.push_back(
            {student, student, folder.string(), false, "there is no .cu file in it"});
      return;
    }
    const auto holds = [&](const fs::path& file) { return is_file_below(file, folder); };
    if (!rules_.is_one_student && std::ranges::any_of(rules_.own_files, holds))
      return leave_out(name, "it holds the exercise's files");
    found.submissions.push_back(
        {name.empty() ? student : name.generic_string(), student, folder.string()});
  }

  ClassList found;

 private:
  /// `owner` has the student's name and top folder.
  void add_kernels(const fs::path& folder, const fs::path& name, const Submission& owner) {
    for (const fs::path& entry : list(folder, name, owner.student)) {
      const fs::path path = folder / entry;
      std::error_code ignored;
      const bool leads_out = fs::is_symlink(path, ignored) && !is_file_below(path, owner.path);
      if (is_folder(path)) {
        leads_out ? leave_out(name / entry, "it is a link to a folder")
                  : add_kernels(path, name / entry, owner);
      } else if (is_cuda_source(entry)) {
        add_file({(name / entry).generic_string(), owner.student, path.string(), false,
                  leads_out ? "it is a link to a file outside the student's folder" : ""});
      } else {
        leave_out(name / entry, "it is no .cu file");
      }
    }
  }

  std::set<fs::path> list(const fs::path& folder, const fs::path& name,
                          const std::string& student) {
    std::error_code error;
    if (!visited_.insert(fs::weakly_canonical(folder, error)).second) {
      leave_out(name, "it is a folder that has been graded already");
      return {};
    }
    std::set<fs::path> entries = entries_of(folder, error);
    if (error) {
      found.submissions.push_back({(name.empty() ? folder : name).string(), student,
                                   folder.string(), false, "cannot be listed: " + error.message()});
    }
    return entries;
  }

  void leave_out(const fs::path& name, const char* why) {
    found.left_out.push_back(name.string() + ": " + why);
  }

  const ClassRules& rules_;
  std::set<fs::path> visited_;
};

}  // namespace

ClassList list_submissions(const std::vector<std::string>& given, const ClassRules& rules) {
  SubmissionFinder finder(rules);
  for (const std::string& path : given) {
    const fs::path name = given.size() == 1 ? "" : path;
    const std::string own =
        (fs::absolute(path) / "").lexically_normal().parent_path().filename().string();
    if (!is_folder(path)) {
      // Files that are given together may well lie in one folder.
      const auto is_neighbour = [&](const fs::path& other) {
        return other != path && other.parent_path() == fs::path(path).parent_path();
      };
      finder.add_file({path, path, path, std::ranges::any_of(given, is_neighbour)});
    } else if (rules.is_one_student || (rules.has_programs && given.size() > 1)) {
      finder.add_student(path, name, own);
    } else {
      finder.add_class(path, name);
    }
  }
  if (finder.found.submissions.empty())
    throw std::runtime_error("no .cu file to check in " + either(given));
  return finder.found;
}

bool is_program_source(const fs::path& file) {
  constexpr std::array endings{".cpp", ".cc", ".cxx", ".c"};
  return is_cuda_source(file) ||
         std::ranges::count(endings, lower_case(file.extension().string())) > 0;
}

bool is_shared_header(const fs::path& name) {
  constexpr std::array endings{".h", ".hpp", ".cuh"};
  return !name.has_parent_path() &&
         std::ranges::count(endings, lower_case(name.extension().string())) > 0;
}

std::vector<fs::path> files_below(const fs::path& folder) {
  constexpr std::size_t most_files = 20'000;
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error);
  for (; at != fs::recursive_directory_iterator() && files.size() < most_files;
       at.increment(error)) {
    // CMake leaves sources of its own there.
    if (is_hidden(at->path()) || at->path().filename() == "CMakeFiles") {
      at.disable_recursion_pending();
    } else if (!is_folder(at->path())) {
      files.push_back(at->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace wg
