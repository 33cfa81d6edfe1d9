#include "course/program_files.hpp"

#include <fmt/core.h>

#include "compile/source_file.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "core/text.hpp"
#include "course/submissions.hpp"
#include "course/supplied_files.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_program_files = 200;

/// clang tells the language by the ending, and Windows adds .txt to what a browser saves.
std::string name_to_compile(std::string name) {
  if (lower_case(name).ends_with(".txt")) name.resize(name.size() - 4);
  return name;
}

class FileGatherer {
 public:
  FileGatherer(const Exercise& exercise, const std::vector<SourceFile>& supplied, fs::path folder)
      : exercise_(exercise), supplied_(supplied), folder_(std::move(folder)) {}

  void add_source(const std::string& name, std::string text) {
    if (has(name)) return;
    found_.files.push_back({name, std::move(text)});
    found_.sources.push_back(name);
  }

  void add_sources_in_folder() {
    listed_ = files_below(folder_);
    for (const fs::path& name : listed_) {
      if (is_program_source(name) && may_take(name) && found_.files.size() < most_program_files)
        add_source(name_to_compile(name.generic_string()), read(name));
    }
    if (found_.sources.empty()) {
      throw KernelError(folder_.filename().string(), 0,
                        "there is no .cu file of the student's in this folder. If it holds an "
                        "archive, unpack that.");
    }
  }

  /// Also takes the supplied sources that include the student's file.
  ProgramFiles finish() {
    take_including_sources();
    for (std::size_t i = 0; i < found_.files.size(); ++i) {
      const SourceFile file = found_.files[i];
      for (const std::string& name : includes_of(file)) follow(file.name, name);
    }
    choose_main();
    return std::move(found_);
  }

  /// Set where the folder holds more than the submission.
  bool is_among_others = false;
  /// Set for the answer, which may include anything of the lecturer's.
  bool is_answer = false;

 private:
  bool has(const std::string& name) const {
    return std::ranges::count(found_.files, name, &SourceFile::name) > 0;
  }

  std::string read(const fs::path& name) const {
    try {
      return read_source_file(folder_ / name).text;
    } catch (const KernelError& error) {
      throw KernelError(name.generic_string(), error.diagnostics.at(0).line,
                        error.diagnostics.at(0).message);
    }
  }

  const SourceFile* supplied_like(const fs::path& name) const {
    const auto found = std::ranges::find(supplied_, name.filename(), [](const SourceFile& file) {
      return fs::path(file.name).filename();
    });
    return found == supplied_.end() ? nullptr : &*found;
  }

  bool is_secret(const fs::path& file) const {
    const auto is = [&](const std::string& path) {
      std::error_code ignored;
      return fs::equivalent(file, exercise_.folder() / path, ignored);
    };
    const auto is_of_case = [&](const Case& each) {
      return is(each.output_path) || is(each.output_file.path);
    };
    return !exercise_.is_built_in && ((exercise_.has_answer && is(exercise_.file_name())) ||
                                      std::ranges::any_of(exercise_.cases, is_of_case));
  }

  bool may_take(const fs::path& name) const {
    return supplied_like(name) == nullptr && is_file_below(folder_ / name, folder_) &&
           (is_answer || !is_secret(folder_ / name)) &&
           (!is_among_others || is_shared_header(name));
  }

  void take_including_sources() {
    const std::string own = exercise_.file_name();
    for (const std::string& path : exercise_.sources) {
      const SourceFile* source = supplied_like(path);
      if (source == nullptr || !includes_students_file(*source, exercise_)) continue;
      if (!has(own)) found_.sources.front() = found_.files.front().name = own;
      add_source(fs::path(path).filename().string(), source->text);
    }
  }

  void follow(const fs::path& from, const fs::path& included) {
    const fs::path name = (from.parent_path() / included).lexically_normal();
    if (name.empty() || name.has_root_path() || *name.begin() == "..") return;
    if (has(name.generic_string())) {
      // A source that another one includes must not be compiled twice.
      if (name != from && found_.sources.size() > 1)
        std::erase(found_.sources, name.generic_string());
      return;
    }
    if (found_.files.size() >= most_program_files) return;
    if (const SourceFile* course = supplied_like(name)) {
      if (name != course->name) found_.files.push_back({name.generic_string(), course->text});
      return;
    }
    // The student's Makefile may have named the header's folder.
    const auto elsewhere = std::ranges::find(listed_, name.filename(), &fs::path::filename);
    const fs::path place = may_take(name) || elsewhere == listed_.end() ? name : *elsewhere;
    if (may_take(place)) found_.files.push_back({name.generic_string(), read(place)});
  }

  /// Of several files with a `main`, the one with the exercise's name counts, unless it is still
  /// the skeleton.
  void choose_main() {
    std::vector<std::string>& sources = found_.sources;
    const auto text_of = [&](const std::string& name) {
      return std::ranges::find(found_.files, name, &SourceFile::name)->text;
    };
    const auto has_main = [&](const std::string& name) { return defines_main(text_of(name)); };
    const auto is_untouched = [&](const std::string& name) {
      return !exercise_.skeleton.empty() &&
             text_of(name).find(exercise_.skeleton) != std::string::npos;
    };
    if (std::ranges::count_if(sources, has_main) > 1 && !std::ranges::all_of(sources, is_untouched))
      std::erase_if(sources, is_untouched);
    const auto others = std::ranges::stable_partition(sources, has_main);
    if (others.begin() - sources.begin() < 2) return;
    auto named = std::find_if(sources.begin(), others.begin(),
                              [&](const fs::path& name) { return name.stem() == exercise_.name; });
    // Beside one CUDA program, a plain C++ one is the student's own test.
    const auto is_cuda = [](const std::string& name) { return lower_case(name).ends_with(".cu"); };
    if (named == others.begin() && std::count_if(sources.begin(), others.begin(), is_cuda) == 1)
      named = std::find_if(sources.begin(), others.begin(), is_cuda);
    if (named == others.begin()) {
      throw KernelError(
          sources[0], 0,
          fmt::format("both `{}` and `{}` have a main(). Hand in one program, or call "
                      "the one to grade `{}.cu`.",
                      sources[0], sources[1], exercise_.name));
    }
    std::iter_swap(sources.begin(), named);
    sources.erase(sources.begin() + 1, others.begin());
  }

  const Exercise& exercise_;
  const std::vector<SourceFile>& supplied_;
  fs::path folder_;
  std::vector<fs::path> listed_;  ///< all files, where the folder is the submission
  ProgramFiles found_;
};

}  // namespace

bool includes_students_file(const SourceFile& source, const Exercise& exercise) {
  return std::ranges::count(includes_of(source), exercise.file_name()) > 0;
}

ProgramFiles files_of_program(const Exercise& exercise, const std::vector<SourceFile>& supplied,
                              const KernelChoice& submission, const SubmissionForm& form) {
  const fs::path path = submission.path;
  std::error_code ignored;
  if (!submission.text && fs::is_directory(path, ignored)) {
    FileGatherer gatherer(exercise, supplied, path);
    gatherer.add_sources_in_folder();
    return gatherer.finish();
  }
  FileGatherer gatherer(exercise, supplied, path.parent_path());
  gatherer.is_among_others = form.is_among_others;
  // A lecturer tries an exercise by handing in its own file.
  gatherer.is_answer = !form.is_among_others && fs::equivalent(path, exercise.answer.path, ignored);
  gatherer.add_source(name_to_compile(path.filename().string()),
                      submission.text ? *submission.text : read_source_file(path).text);
  for (const std::string& other : form.more_sources) {
    const SourceFile file = read_source_file(other);
    const fs::path name = fs::relative(other, path.has_parent_path() ? path.parent_path() : ".");
    gatherer.add_source(name.empty() || *name.begin() == ".." ? file.name : name.generic_string(),
                        file.text);
  }
  return gatherer.finish();
}

ProgramFiles files_of_answer(const Exercise& exercise, const std::vector<SourceFile>& supplied) {
  FileGatherer gatherer(exercise, supplied, exercise.folder());
  gatherer.is_answer = true;
  gatherer.add_source(exercise.file_name(), *exercise.answer.text);
  return gatherer.finish();
}

}  // namespace wg
