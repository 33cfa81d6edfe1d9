#include "course/coursework.hpp"

#include <algorithm>
#include <charconv>

#include "compile/hash.hpp"
#include "compile/source_file.hpp"
#include "core/plan.hpp"
#include "course/program_files.hpp"
#include "course/submissions.hpp"
#include "course/supplied_files.hpp"
#include "files/recovery.hpp"
#include "files/settings.hpp"
#include "platform/atomic_file.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

constexpr const char* passed_file = "last.passed.cu";
constexpr const char* origin_file = "origin";  ///< holds the path of a lecturer's file

std::string hint_file(int number) {
  return "hint-" + std::to_string(number);
}

bool is_on_disk(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path earlier_file(const fs::path& folder, int number) {
  return folder / ("earlier-" + std::to_string(number) + ".cu");
}

/// The highest number of such a file, or 0. The student may have removed lower ones.
int last_earlier_number(const fs::path& folder) {
  constexpr std::string_view start = "earlier-";
  int last = 0;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    const std::string name = at->path().filename().string();
    if (!name.starts_with(start)) continue;
    int number = 0;
    std::from_chars(&name[start.size()], name.data() + name.size(), number);
    if (at->path() == earlier_file(folder, number)) last = std::max(last, number);
  }
  return last;
}

void copy_named_files(const Exercise& exercise, const fs::path& folder) {
  const fs::path from = exercise.folder();
  for (const std::string& name : handed_out_files(exercise)) {
    if (is_on_disk(folder / name)) {
      if (file_bytes(from / name, max_buffer_bytes) == file_bytes(folder / name, max_buffer_bytes))
        continue;
      // The lecturer has changed it, or else the student has, whose text must not be lost.
      fs::path kept = folder / name;
      while (is_on_disk(kept)) kept += ".old";
      fs::rename(folder / name, kept);
    }
    fs::create_directories((folder / name).parent_path());
    fs::copy_file(from / name, folder / name);
  }
}

}  // namespace

/// The title tells two files of one name apart, and outlasts a move or a mended hint.
fs::path Coursework::folder_of(const Exercise& exercise) const {
  if (exercise.is_built_in) return home_ / exercise.name;
  const bool is_titled = exercise.title != exercise.name || exercise.goal.empty();
  const std::string hash = hash_of(is_titled ? exercise.title : exercise.goal.front());
  return home_ / (exercise.name + "-" + hash.substr(0, 8));
}

fs::path Coursework::text_path(const Exercise& exercise) const {
  return folder_of(exercise) / (exercise.name + ".cu");
}

std::vector<ExercisePtr> Coursework::exercises() const {
  std::vector<ExercisePtr> own;
  std::error_code error;
  for (fs::directory_iterator at(home_, error), end; at != end; at.increment(error)) {
    const auto origin = file_bytes(at->path() / origin_file, 4096);
    try {
      const ExercisePtr exercise = origin ? find_exercise(*origin) : nullptr;
      if (exercise && folder_of(*exercise) == at->path()) own.push_back(exercise);
    } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch): it has been moved or spoilt
    }
  }
  std::ranges::sort(own, {}, &Exercise::name);
  own.insert(own.begin(), built_in_exercises().begin(), built_in_exercises().end());
  return own;
}

Progress Coursework::progress(const Exercise& exercise) const {
  const fs::path folder = folder_of(exercise);
  const auto text = file_bytes(text_path(exercise), max_source_bytes);
  Progress progress{text && *text != exercise.skeleton, is_on_disk(folder / passed_file)};
  while (progress.hints_shown < std::ssize(exercise.hints) &&
         is_on_disk(folder / hint_file(progress.hints_shown + 1))) {
    ++progress.hints_shown;
  }
  return progress;
}

void Coursework::start(const Exercise& exercise) const {
  const fs::path folder = folder_of(exercise);
  fs::create_directories(folder);
  if (!is_on_disk(text_path(exercise)))
    write_file_atomically(text_path(exercise).string(), exercise.skeleton);
  if (exercise.is_built_in) return;
  write_file_atomically((folder / origin_file).string(),
                        fs::absolute(exercise.answer.path).string());
  copy_named_files(exercise, folder);
}

ProgramChoice Coursework::start_case(const Exercise& exercise, const Case& each) const {
  const fs::path folder = folder_of(exercise);
  ProgramChoice program{.is_on = true, .flags = exercise.flags, .input = each.input_text};
  for (const std::string& word : each.arguments)
    program.arguments += (program.arguments.empty() ? "" : " ") + shell_quoted(word);
  if (!each.input_path.empty()) program.input = bytes_for_case(exercise, each, each.input_path);
  for (const auto& [name, path] : data_files_of(exercise, each)) {
    if (name == path && is_on_disk(folder / name)) continue;
    if (folder / name == text_path(exercise)) continue;
    fs::create_directories((folder / name).parent_path());
    write_file_atomically((folder / name).string(), bytes_for_case(exercise, each, path));
  }
  for (const SourceFile& file : handed_out_headers(exercise)) {
    if (std::ranges::count(exercise.sources, file.name) == 0 || !is_program_source(file.name))
      continue;
    program.with.push_back((folder / file.name).string());
    // The student's file would be compiled twice, so only the grader can run such a program.
    if (includes_students_file(file, exercise)) return {};
  }
  if (!exercise.sources.empty()) program.flags.push_back("-I" + folder.string());
  return program;
}

fs::path Coursework::keep_earlier_text(const Exercise& exercise, const std::string& text) const {
  const fs::path folder = folder_of(exercise);
  const bool is_kept_already = earlier_text(exercise) == text;
  fs::path file = earlier_file(folder, last_earlier_number(folder) + (is_kept_already ? 0 : 1));
  if (!is_kept_already) write_file_atomically(file.string(), text);
  return file;
}

std::optional<std::string> Coursework::earlier_text(const Exercise& exercise) const {
  const fs::path folder = folder_of(exercise);
  return file_bytes(earlier_file(folder, last_earlier_number(folder)), max_source_bytes);
}

void Coursework::note_hint(const Exercise& exercise, int number) const {
  write_file_atomically((folder_of(exercise) / hint_file(number)).string(), "");
}

void Coursework::note_pass(const Exercise& exercise, const std::string& text) const {
  write_file_atomically((folder_of(exercise) / passed_file).string(), text);
}

Coursework users_coursework() {
  return Coursework(data_folder() / "exercises");
}

}  // namespace wg
