#include "course/exercise.hpp"

#include <algorithm>

#include "compile/source_file.hpp"
#include "compile/text/token.hpp"
#include "core/embedded_file.hpp"
#include "core/text.hpp"
#include "planning/kernel_file.hpp"
#include "planning/skeleton.hpp"

namespace wg {

std::span<const EmbeddedFile> exercise_files();

namespace {

constexpr std::size_t most_sizes = 16;

std::string_view before_comment(std::string_view text) {
  return text.substr(0, std::min(text.find("//"), text.find("/*")));
}

Budget read_budget(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of(" \t<="), text.size());
  const std::string name = lower_case(std::string(text.substr(0, end)));
  const auto* measure = std::ranges::find(measure_texts, name, &MeasureText::name);
  if (measure == measure_texts.end()) {
    throw LineError("\"" + name.substr(0, 40) + "\" is no measure; use " +
                    either(names_of(measure_texts)));
  }
  text = trimmed(text.substr(end));
  for (const std::string_view sign : {"<=", "≤", "="}) {
    if (text.starts_with(sign)) text = trimmed(text.substr(sign.size()));
  }
  Budget budget{static_cast<Measure>(measure - measure_texts.begin())};
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), budget.most);
  const std::string_view unit = trimmed({rest, text.end()});
  if (error != std::errc() || !std::isfinite(budget.most) || budget.most < 0 ||
      (!unit.empty() && unit != measure->unit)) {
    throw LineError("write \"" + name + " <= NUMBER\", as in 4, 1200 or 1.5");
  }
  return budget;
}

/// Takes the lines that set the exercise out of a file's.
class ExerciseLines {
 public:
  explicit ExerciseLines(Exercise& exercise) : exercise_(exercise) {}

  /// False for a line that is not one of them. Throws `LineError`.
  bool take(std::string_view line) {
    const std::string_view bare = trimmed(line);
    if (prose_ != nullptr && (bare.starts_with("//  ") || bare.starts_with("//\t"))) {
      prose_->append(" ").append(trimmed(bare.substr(2)));
      return true;
    }
    prose_ = nullptr;
    const auto [key, value] = key_and_value(line);
    if (key == "title") {
      if (!exercise_.title.empty()) throw LineError("there is a title already");
      prose_ = &(exercise_.title = value);
    } else if (key == "goal" || key == "hint") {
      prose_ = &(key == "goal" ? exercise_.goal : exercise_.hints).emplace_back(value);
    } else if (key == "sizes") {
      add_sizes(before_comment(value));
    } else if (key == "budget") {
      add_budget(read_budget(before_comment(value)));
    } else {
      return false;
    }
    return true;
  }

 private:
  void add_sizes(std::string_view list) {
    while (!trimmed(list).empty()) {
      if (exercise_.sizes.size() == most_sizes) throw LineError("there may be 16 sizes at most");
      const std::string_view size = list.substr(0, list.find(','));
      try {
        exercise_.sizes.push_back(read_size(trimmed(size)));
      } catch (const LineError& error) {
        throw LineError(error.what() + std::string(", with commas between them"));
      }
      list.remove_prefix(std::min(size.size() + 1, list.size()));
    }
  }

  void add_budget(const Budget& budget) {
    if (std::ranges::count(exercise_.budgets, budget.measure, &Budget::measure) > 0) {
      throw LineError(budget.text().name + std::string(" has a budget already"));
    }
    exercise_.budgets.push_back(budget);
  }

  Exercise& exercise_;
  std::string* prose_ = nullptr;  ///< what an indented comment would continue
};

std::string file_name_of(const Exercise& exercise) {
  return std::filesystem::path(exercise.answer.path).filename();
}

}  // namespace

std::string to_text(const Budget& budget) {
  return budget.text().words + (": at most " + significant(budget.most)) + budget.text().unit;
}

Exercise parse_exercise(const std::string& path, const std::string& text) {
  const SourceFile file{std::filesystem::path(path).filename(), text};
  Exercise exercise{.name = std::filesystem::path(path).stem(),
                    .answer = {path, answer_text(file)}};
  const std::vector<LineOwner> owners = line_owners(file);
  ExerciseLines own_lines(exercise);
  int number = 0;
  for (const std::string_view line : lines_of(text)) {
    try {
      const LineOwner owner = owners[number++];
      const bool is_own = own_lines.take(line);
      if (const auto [key, value] = key_and_value(line);
          key == "size" && owner != LineOwner::Skeleton)
        exercise.first_size = read_size(trimmed(before_comment(value)));
      const bool is_gap = trimmed(line).empty() &&
                          (exercise.skeleton.empty() || exercise.skeleton.ends_with("\n\n"));
      if ((owner == LineOwner::Both || owner == LineOwner::Skeleton) && !is_own && !is_gap) {
        exercise.skeleton.append(line).push_back('\n');
      }
    } catch (const LineError& error) {
      throw KernelError(file.name, number, key_and_value(line).first + ": " + error.what());
    }
  }
  if (!exercise.goal.empty()) refuse_leaks(file);
  if (std::ranges::count(owners, LineOwner::Neither) == 0) exercise.skeleton.clear();
  if (exercise.title.empty()) exercise.title = exercise.name;
  return exercise;
}

ExercisePtr find_exercise(const std::string& name) {
  if (is_kernel_path(name)) {
    return std::make_shared<Exercise>(parse_exercise(name, read_source_file(name).text));
  }
  int number = 0;
  for (const ExercisePtr& exercise : built_in_exercises()) {
    if (std::to_string(++number) == name || exercise->name == lower_case(name)) return exercise;
  }
  return nullptr;
}

void require_skeleton(const Exercise& exercise) {
  const std::string file = file_name_of(exercise);
  if (exercise.goal.empty()) throw KernelError(file, 0, "an exercise needs a //@ goal: line");
  if (exercise.skeleton.empty()) {
    throw KernelError(file, 0,
                      "there is no skeleton, so students would see the answer; put the answer "
                      "between #ifndef SKELETON and #endif");
  }
}

bool is_exercise_file(const std::string& path) {
  try {
    return sets_a_goal(read_source_file(path));
  } catch (const KernelError&) {
    return false;  // opening it as a kernel says why
  }
}

const std::vector<ExercisePtr>& built_in_exercises() {
  static const std::vector<ExercisePtr> exercises = [] {
    std::vector<ExercisePtr> all;
    for (const auto& [file, text] : exercise_files()) {  // "01-first-index.cu"
      Exercise exercise = parse_exercise("answer.cu", std::string(text));
      exercise.name = std::filesystem::path(file.substr(file.find('-') + 1)).stem();
      exercise.is_built_in = true;
      all.push_back(std::make_shared<Exercise>(std::move(exercise)));
    }
    return all;
  }();
  return exercises;
}

std::vector<SourceFile> handed_out_headers(const Exercise& exercise) {
  namespace fs = std::filesystem;
  constexpr std::size_t most_files = 64;
  const fs::path folder = fs::path(exercise.answer.path).parent_path();
  std::vector<SourceFile> files{{"", exercise.skeleton}};
  for (std::size_t i = 0; i < files.size() && !exercise.is_built_in; ++i) {
    const Tokens tokens = tokens_of(files[i]);
    for (std::size_t at = 2; at < tokens.size() && files.size() < most_files; ++at) {
      const std::string& quoted = tokens[at].text;
      if (tokens[at - 2] != "#" || tokens[at - 1] != "include" || !quoted.starts_with('"'))
        continue;
      const fs::path name =
          (fs::path(files[i].name).parent_path() / quoted.substr(1, quoted.size() - 2))
              .lexically_normal();
      std::error_code ignored;
      if (fs::is_regular_file(folder / name, ignored) &&
          std::ranges::count(files, name.string(), &SourceFile::name) == 0) {
        files.push_back({name, read_source_file(folder / name).text});
      }
    }
  }
  files.erase(files.begin());
  return files;
}

}  // namespace wg
