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

constexpr std::size_t most_cases = 100;

/// Other flags could name files, and an exercise may be a stranger's.
void require_plain_flag(const std::string& flag) {
  constexpr std::array starts{"-D",
                              "-U",
                              "-l",
                              "-O",
                              "-std=",
                              "-rdc=",
                              "-arch=",
                              "-fopenmp",
                              "--default-stream=",
                              "-use_fast_math",
                              "--use_fast_math"};
  const auto starts_it = [&](const char* start) { return flag.starts_with(start); };
  if (flag.size() > 2 && std::ranges::any_of(starts, starts_it)) return;
  throw LineError("`" + flag +
                  "` is not allowed here; use flags such as -DNAME=1, -lm or -std=c++17");
}

/// Takes the lines that set the exercise out of a file's.
class ExerciseLines {
 public:
  explicit ExerciseLines(Exercise& exercise) : exercise_(exercise) {}

  /// False for a line that is not one of them. Throws `LineError`.
  bool take(std::string_view line, int number) {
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
    } else if (key == "sizes" || key == "hidden-sizes") {
      add_sizes(before_comment(value), key == "sizes" ? exercise_.sizes : exercise_.hidden_sizes);
    } else if (key == "answer") {
      if (trimmed(before_comment(value)) != "none")
        throw LineError("write none, or leave the line out");
      exercise_.has_answer = false;
    } else if (key == "results") {
      exercise_.results_path = path_below(std::string(value));
    } else if (key == "case") {
      add_case(std::string(value), number);
    } else if (take_of_program(key, value)) {
      if (key != "budget" && key != "points" && program_line_ == 0) program_line_ = number;
    } else {
      if (is_directive(line) && other_line_ == 0) other_line_ = number;
      return false;
    }
    return true;
  }

  /// Throws `KernelError` where the lines do not fit together.
  void finish() {
    exercise_.budgets = for_all_.budgets;
    exercise_.points = for_all_.points;
    const auto refuse = [&](int line, const char* why) {
      throw KernelError(exercise_.file_name(), line, why);
    };
    if (exercise_.is_program()) {
      if (other_line_ > 0) {
        refuse(other_line_,
               "a program has no such line; use case, args, input, input-text, data, output, "
               "output-text, output-file, tolerance, ignore, budget, points, hidden, needs-kernel, "
               "source or flags");
      }
      if (!exercise_.sizes.empty() || !exercise_.hidden_sizes.empty())
        refuse(0, "a program has cases and no sizes; give each case its size with `//@ args:`");
      return;
    }
    if (program_line_ > 0 && exercise_.sets_a_task())
      refuse(program_line_, "this line is for a program; add a `//@ case: NAME` line");
    if (std::ranges::count(exercise_.budgets, Measure::CopiedBytes, &Budget::measure) > 0)
      refuse(0, "only a program copies bytes; remove that budget, or add a `//@ case: NAME` line");
    if (!exercise_.has_answer && exercise_.results_path.empty())
      refuse(0, "a kernel exercise needs its answer; remove the `//@ answer:` line");
  }

 private:
  bool take_of_program(const std::string& key, std::string_view value) {
    if (key == "source") {
      for (std::string& path : words_of_line(value)) {
        if (path.ends_with(',')) path.pop_back();
        exercise_.sources.push_back(path_below(path));
      }
      return true;
    }
    if (key == "flags") {
      for (const std::string& flag : words_of_line(value))
        require_plain_flag(exercise_.flags.emplace_back(flag));
      return true;
    }
    return case_lines_.take(key, value, exercise_.is_program() ? exercise_.cases.back() : for_all_);
  }

  void add_case(const std::string& name, int number) {
    std::vector<Case>& cases = exercise_.cases;
    if (name.empty()) throw LineError("give the case a name");
    if (cases.size() == most_cases) throw LineError("there may be 100 cases at most");
    if (std::ranges::count(cases, name, &Case::name) > 0)
      throw LineError("another case has this name");
    cases.push_back(for_all_);
    cases.back().name = name;
    cases.back().line = number;
    case_lines_ = {};
  }

  static void add_sizes(std::string_view list, std::vector<Extent>& sizes) {
    while (!trimmed(list).empty()) {
      if (sizes.size() == most_sizes) throw LineError("there may be 16 sizes at most");
      const std::string_view size = list.substr(0, list.find(','));
      try {
        sizes.push_back(read_size(trimmed(size)));
      } catch (const LineError& error) {
        throw LineError(error.what() + std::string(", with commas between them"));
      }
      list.remove_prefix(std::min(size.size() + 1, list.size()));
    }
  }

  Exercise& exercise_;
  std::string* prose_ = nullptr;  ///< what an indented comment would continue
  Case for_all_;
  CaseLines case_lines_;
  int program_line_ = 0;  ///< the first that only a program may have
  int other_line_ = 0;    ///< the first `//@` line that is not the exercise's
};

}  // namespace

Exercise parse_exercise(const std::string& path, const std::string& text) {
  const SourceFile file{std::filesystem::path(path).filename().string(), text};
  Exercise exercise{.name = std::filesystem::path(path).stem().string(),
                    .answer = {path, answer_text(file)}};
  const std::vector<LineOwner> owners = line_owners(file);
  ExerciseLines own_lines(exercise);
  int number = 0;
  for (const std::string_view line : lines_of(text)) {
    try {
      const LineOwner owner = owners[number++];
      const bool is_own = own_lines.take(line, number);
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
  own_lines.finish();
  if (!exercise.goal.empty()) refuse_leaks(file);
  if (exercise.is_program() && tokens_of({file.name, *exercise.answer.text}).empty()) {
    exercise.has_answer = false;
    if (exercise.skeleton.empty()) exercise.skeleton = "// Write your program here.\n";
  }
  if (exercise.has_answer && std::ranges::count(owners, LineOwner::Neither) == 0)
    exercise.skeleton.clear();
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
  const std::string file = exercise.file_name();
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

bool grades_itself(const std::string& path) {
  try {
    return std::ranges::any_of(lines_of(read_source_file(path).text), [](std::string_view line) {
      const std::string key = key_and_value(line).first;
      return key == "case" || key == "results";
    });
  } catch (const KernelError&) {
    return false;  // checking it as a kernel says why
  }
}

const std::vector<ExercisePtr>& built_in_exercises() {
  static const std::vector<ExercisePtr> exercises = [] {
    std::vector<ExercisePtr> all;
    for (const auto& [file, text] : exercise_files()) {  // "01-first-index.cu"
      Exercise exercise = parse_exercise("answer.cu", std::string(text));
      exercise.name = std::filesystem::path(file.substr(file.find('-') + 1)).stem().string();
      exercise.is_built_in = true;
      all.push_back(std::make_shared<Exercise>(std::move(exercise)));
    }
    return all;
  }();
  return exercises;
}

}  // namespace wg
