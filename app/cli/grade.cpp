// `check` on many submissions. Each is checked in a child process, which may crash or be stopped.
#include <atomic>
#include <future>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/grading_flags.hpp"
#include "cli/progress_bar.hpp"
#include "core/text.hpp"
#include "course/reports.hpp"
#include "course/submissions.hpp"
#include "course/supplied_files.hpp"
#include "platform/atomic_file.hpp"
#include "platform/child.hpp"
#include "platform/software_folders.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

/// The first letter of a request says whether other students' work lies beside the submission.
constexpr char among_others = 'a';

/// A child is first sent the shared folder and the command line, and then one path after another.
class GraderProcess {
 public:
  GraderProcess(const Arguments& arguments, const SubmissionCheck& check)
      : arguments_(arguments), check_(check) {}

  GradeRow grade(const Submission& submission) {
    GradeRow row{{"file", submission.name}, {"student", submission.student}};
    row.update(outcome_of(submission));
    return row;
  }

 private:
  GradeRow outcome_of(const Submission& submission) {
    const auto failure = [&](FindingKind kind, const std::string& why) {
      return grade_json(
          check_.failure({.kind = kind,
                          .file = std::filesystem::path(submission.path).filename().string(),
                          .message = why}));
    };
    if (!submission.problem.empty()) return failure(FindingKind::Error, submission.problem);
    if (!child_) start();
    try {
      const Message request{(submission.is_among_others ? among_others : '-') + submission.path};
      return GradeRow::parse(child_->ask(request, patience()).bytes);
    } catch (const ChildError& error) {
      child_.reset();
      if (error.kind != ChildError::Kind::TimedOut) {
        return failure(FindingKind::Error, std::string("the check ") + error.what());
      }
      return failure(FindingKind::Timeout, "the check did not end in " +
                                               std::to_string(patience().count()) +
                                               " s; --timeout allows more");
    }
  }

  /// A program's build and runs have their own limits, and a case may take three runs.
  std::chrono::seconds patience() const {
    const std::chrono::seconds timeout(arguments_.timeout_s);
    const std::int64_t cases = check_.grader() ? std::ssize(check_.grader()->exercise()->cases) : 0;
    return cases == 0 ? timeout : 3 * cases * timeout + std::chrono::minutes(10);
  }

  void start() {
    std::vector<std::string> words = arguments_.words;
    words.insert(words.begin(), check_.grader() ? check_.grader()->shared_folder() : "");
    child_.emplace(grader_role).ask({joined_words(words)}, std::chrono::hours(24));
  }

  const Arguments& arguments_;
  const SubmissionCheck& check_;
  std::optional<Child> child_;
};

std::vector<GradeRow> grade_all(const Arguments& arguments, const SubmissionCheck& check,
                                const std::vector<Submission>& submissions) {
  std::vector<GradeRow> rows(submissions.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](ProgressBar* bar) {
    GraderProcess process(arguments, check);
    for (std::size_t i = next++; i < rows.size(); i = next++) {
      if (bar != nullptr) bar->show(static_cast<double>(i) / static_cast<double>(rows.size()));
      rows[i] = process.grade(submissions[i]);
    }
  };
  std::vector<std::future<void>> others;
  for (int i = 1; i < std::min<std::int64_t>(cpu_threads(), std::ssize(rows)); ++i) {
    others.push_back(std::async(std::launch::async, work, nullptr));
  }
  ProgressBar bar;
  work(&bar);
  for (std::future<void>& other : others) other.get();
  return rows;
}

/// A row's cells, with the first fault standing for all.
GradeRow flattened(const GradeRow& row, const std::vector<Budget>& budgets) {
  const GradeRow first = row["faults"].empty() ? GradeRow::object() : row["faults"].front();
  const auto is_passed = [](const GradeRow& each) { return each["passed"] == true; };
  const GradeRow& trials = row["cases"].empty() ? row["sizes"] : row["cases"];
  GradeRow cells{{"file", row["file"]},
                 {"passed", row["passed"]},
                 {"verdict", first.value("kind", "pass")},
                 {"sizes_passed", std::count_if(trials.begin(), trials.end(), is_passed)},
                 {"sizes", trials.size()},
                 {"faults", row["faults"].size()},
                 {"advice", row["advice"].size()}};
  for (const Budget& budget : budgets) cells[budget.text().name] = nullptr;
  for (const GradeRow& each : row["budgets"])
    cells[each["name"].get<std::string>()] = each["spent"];
  cells["line"] = first.value("line", 0) > 0 ? first["line"] : GradeRow();
  cells["message"] = first.value("message", "");
  for (const char* key : {"student", "points", "max_points"}) cells[key] = row[key];
  return cells;
}

std::string grades_csv(const std::vector<GradeRow>& rows, const Exercise& exercise) {
  std::vector<Budget> budgets = exercise.budgets;
  for (const Case& each : exercise.cases)
    std::ranges::copy(each.budgets, std::back_inserter(budgets));
  GradeRow table = GradeRow::array();
  for (const GradeRow& row : rows) table.push_back(flattened(row, budgets));
  return csv_text(table);
}

std::string grades_table(const std::vector<GradeRow>& rows, bool has_points) {
  std::vector<std::vector<std::string>> lines;
  for (const GradeRow& row : rows) {
    const GradeRow cells = flattened(row, {});
    const std::string where = cells["line"].is_null() ? "" : "line " + cells["line"].dump() + ": ";
    lines.push_back({printable(cells["file"].get<std::string>()),
                     cells["verdict"].get<std::string>(),
                     printable(where + cells["message"].get<std::string>())});
    if (!has_points) continue;
    lines.back().insert(lines.back().begin() + 2, significant(row["points"].get<double>()) + "/" +
                                                      significant(row["max_points"].get<double>()));
  }
  return table_text(lines, 4);
}

Grade grade_file(const SubmissionCheck& check, Setup setup, const std::string& request) {
  const std::string path = request.substr(1);
  setup.kernel.path = path;
  const auto failure = [&](const std::string& why) {
    return check.failure({.kind = FindingKind::Error,
                          .file = std::filesystem::path(path).filename().string(),
                          .message = why});
  };
  try {
    return check.check(setup, {.is_among_others = request[0] == among_others});
  } catch (const std::bad_alloc&) {
    return failure("this machine has too little free memory to check it");
  } catch (const std::exception& error) {
    return failure(error.what());
  }
}

/// This comes before the grading, so that a bad name costs no wait.
void prepare_reports(const Arguments& arguments, const std::vector<fs::path>& inputs) {
  if (!arguments.junit_file.empty()) require_extension("--junit", arguments.junit_file, {".xml"});
  if (!arguments.gradescope_file.empty())
    require_extension("--gradescope", arguments.gradescope_file, {".json"});
  for (const fs::path report : {arguments.junit_file, arguments.gradescope_file}) {
    std::error_code ignored;
    const auto is_report = [&](const fs::path& input) {
      return fs::equivalent(input, report, ignored);
    };
    if (std::ranges::any_of(inputs, is_report))
      throw UsageError("saving `" + report.string() +
                       "` would replace an input. Choose another name.");
    if (report.has_parent_path()) fs::create_directories(report.parent_path());
  }
  if (!arguments.feedback_folder.empty()) fs::create_directories(arguments.feedback_folder);
}

void write_reports(const Arguments& arguments, const std::vector<GradeRow>& rows,
                   const std::string& title) {
  if (!arguments.junit_file.empty())
    write_file_atomically(arguments.junit_file, junit_xml(rows, title));
  if (!arguments.gradescope_file.empty())
    write_file_atomically(arguments.gradescope_file, json_text(gradescope_json(rows)) + "\n");
  if (arguments.feedback_folder.empty()) return;
  for (const auto& [name, text] : feedback_files(rows, title))
    write_file_atomically((fs::path(arguments.feedback_folder) / name).string(), text);
}

}  // namespace

bool run_grading(const Arguments& arguments) {
  const SubmissionCheck check = check_of(arguments);
  const Exercise exercise =
      check.grader() ? *check.grader()->exercise() : Exercise{.title = arguments.expect};
  const ClassRules rules{check.grader() ? files_of_exercise(exercise) : std::vector<fs::path>(),
                         exercise.is_program(), !arguments.gradescope_file.empty()};
  const ClassList listed = list_submissions(arguments.submissions, rules);
  for (const std::string& note : listed.left_out) warn("left out " + printable(note));
  std::vector<fs::path> inputs = rules.own_files;
  inputs.emplace_back(arguments.expect);
  inputs.insert(inputs.end(), arguments.submissions.begin(), arguments.submissions.end());
  for (const fs::path& input : inputs) {
    if (exercise.is_program() && fs::exists(input) && lies_among_software(input)) {
      throw std::runtime_error(printable(input.string()) +
                               " lies among the system's software, which students' programs can "
                               "read. Move it to another folder, such as one in your home.");
    }
  }
  prepare_reports(arguments, inputs);
  const std::vector<GradeRow> rows = grade_all(arguments, check, listed.submissions);
  const auto passes =
      std::ranges::count_if(rows, [](const GradeRow& row) { return row["passed"] == true; });
  if (arguments.json) {
    const GradeRow expect = arguments.expect.empty() ? GradeRow() : GradeRow(arguments.expect);
    std::cout << json_text({{"expect", expect}, {"results", rows}}) << '\n';
  } else {
    std::cout << (arguments.csv
                      ? grades_csv(rows, exercise)
                      : grades_table(rows, exercise.is_program() || exercise.points != 1));
  }
  std::cout.flush();
  write_reports(arguments, rows, exercise.title);
  std::cerr << passes << " of " << rows.size() << " passed\n";
  return passes < std::ssize(rows);
}

int serve_grader() {
  const std::optional<Message> first = next_request();
  if (!first) return 0;
  const std::vector<std::string> words = split_words(first->bytes);
  const Arguments arguments = parse_arguments({words.begin() + 1, words.end()});
  ProgramRules rules = program_rules_of(arguments);
  rules.shared_folder = words.front();
  const SubmissionCheck check(arguments.expect, arguments.scene.setup, rules);
  answer_request({});
  while (const std::optional<Message> request = next_request()) {
    answer_request(
        {json_text(grade_json(grade_file(check, arguments.scene.setup, request->bytes)), -1)});
  }
  return 0;
}

}  // namespace wg
