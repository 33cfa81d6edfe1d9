#include "course/students_copy.hpp"

#include <fmt/core.h>

#include <sstream>

#include "compile/text/token.hpp"
#include "core/text.hpp"
#include "course/kernel_answers.hpp"
#include "course/program_grading.hpp"
#include "course/supplied_files.hpp"
#include "platform/atomic_file.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

/// As lines that fit a page. The first starts with `first`, and the others with `rest`.
std::string as_comment(const std::string& paragraph, const std::string& first = "//",
                       const std::string& rest = "//") {
  constexpr std::size_t columns = 72;
  std::string text;
  std::string line = first;
  std::istringstream words(paragraph);
  bool is_first = true;
  for (std::string word; words >> word; line.append(" ").append(word)) {
    if (!std::exchange(is_first, false) && line.size() + word.size() >= columns)
      text += std::exchange(line, rest) + "\n";
  }
  // A backslash would join the next line to this one.
  return text + line + (line.ends_with('\\') ? " ." : "") + "\n";
}

std::string prose_lines(const Exercise& exercise) {
  std::string text = as_comment(exercise.title, "//@ title:", "//   ");
  for (const std::string& goal : exercise.goal) text += as_comment(goal, "//@ goal:", "//   ");
  return text;
}

void refuse_answers_in_headers(const Exercise& exercise) {
  for (const SourceFile& file : handed_out_headers(exercise)) {
    for (const Token& token : tokens_of(file)) {
      if (token != "SKELETON") continue;
      throw KernelError(file.name, token.place.line,
                        "this file is handed out whole, so `SKELETON` hides nothing in it. Move "
                        "the answer into the exercise's own file.");
    }
  }
}

/// These two write the expected results below `folder / below`, and return the lines for them.
std::string hand_out_kernel(Exercise exercise, const fs::path& folder, const fs::path& below) {
  exercise.hidden_sizes.clear();
  save_kernel_answers(run_kernel_answers(exercise, {}, {}), folder / below / "sizes.json");
  std::string lines;
  for (const Budget& budget : exercise.budgets) lines += "//@ budget: " + line_of(budget) + "\n";
  return lines + fmt::format("//@ points: {}\n//@ results: {}\n", exercise.points,
                             (below / "sizes.json").string());
}

std::string hand_out_program(Exercise exercise, const ProgramRules& rules, const fs::path& folder,
                             const fs::path& below) {
  std::erase_if(exercise.cases, [](const Case& each) { return each.is_hidden; });
  if (exercise.cases.empty()) {
    throw KernelError(
        exercise.file_name(), 0,
        "all its cases are hidden, so the copy could give no verdict. Leave one open.");
  }
  const ProgramGrading grading(std::make_shared<Exercise>(exercise), rules, {});
  std::string lines;
  if (!exercise.sources.empty()) lines += "//@ source: " + line_of(exercise.sources) + "\n";
  if (!exercise.flags.empty()) lines += "//@ flags: " + line_of(exercise.flags) + "\n";
  for (std::size_t i = 0; i < exercise.cases.size(); ++i) {
    Case& each = exercise.cases[i];
    const CaseAnswer& answer = grading.answers()[i];
    const auto save = [&](const std::string& name, const std::string& bytes) {
      const fs::path path = below / fmt::format("{}-{}", i + 1, name);
      write_file_atomically((folder / path).string(), bytes);
      return path.string();
    };
    if (answer.output) each.output_path = save("printed.txt", *answer.output);
    if (answer.file) {
      const std::string& like =
          each.output_file.path.empty() ? each.output_file.name : each.output_file.path;
      each.output_file.path = save("file" + fs::path(like).extension().string(), *answer.file);
    }
    each.demand = answer.demand;
    each.needs_kernel = answer.demand.has_value();
    lines += "\n" + lines_of_case(each);
  }
  return lines;
}

}  // namespace

std::string skeleton_with_goal(const Exercise& exercise) {
  require_skeleton(exercise);
  std::string text = as_comment(exercise.title);
  for (const std::string& paragraph : exercise.goal) text += "//\n" + as_comment(paragraph);
  for (const Budget& budget : exercise.budgets) text += "//\n" + as_comment(to_text(budget) + ".");
  return text + "\n" + exercise.skeleton;
}

fs::path write_students_copy(const ExercisePtr& exercise, const fs::path& folder,
                             const ProgramRules& rules) {
  require_skeleton(*exercise);
  refuse_answers_in_headers(*exercise);
  if (!exercise->has_answer && !exercise->is_program())
    throw KernelError(exercise->file_name(), 0, "this is a students' copy already");
  if (fs::exists(folder) && !fs::is_empty(folder)) {
    throw std::runtime_error(fmt::format(
        "`{}` is not empty, and what it holds would be handed out too. Choose a new folder.",
        folder.string()));
  }
  // It is made elsewhere first, so that a fault in the exercise leaves nothing behind.
  const ScratchFolder draft;
  const fs::path below = exercise->name + "-expected";
  fs::create_directories(draft.path() / below);
  std::string lines = "\n//@ answer: none\n";
  lines += exercise->is_program() ? hand_out_program(*exercise, rules, draft.path(), below)
                                  : hand_out_kernel(*exercise, draft.path(), below);
  if (!exercise->hints.empty()) lines += "\n";
  for (const std::string& hint : exercise->hints) lines += as_comment(hint, "//@ hint:", "//   ");
  for (const std::string& path : handed_out_files(*exercise)) {
    fs::create_directories((draft.path() / path).parent_path());
    fs::copy_file(exercise->folder() / path, draft.path() / path);
  }
  const std::string name = exercise->is_built_in ? exercise->name + ".cu" : exercise->file_name();
  write_file_atomically((draft.path() / name).string(),
                        prose_lines(*exercise) + "\n" + exercise->skeleton + lines);
  fs::create_directories(folder);
  fs::copy(draft.path(), folder, fs::copy_options::recursive);
  return folder / name;
}

}  // namespace wg
