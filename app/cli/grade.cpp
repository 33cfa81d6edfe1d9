// `check` on many submissions. Each is checked in a child process, which may crash or be stopped.
#include <atomic>
#include <future>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/kernel_check.hpp"
#include "cli/progress_bar.hpp"
#include "cli/submissions.hpp"
#include "core/text.hpp"
#include "platform/child.hpp"

namespace wg {
namespace {

using GradeRow = nlohmann::ordered_json;

/// A child is first sent the command line, and then one path after another.
class GraderProcess {
 public:
  GraderProcess(const Arguments& arguments, const KernelCheck& check)
      : arguments_(arguments), check_(check) {}

  GradeRow grade(const Submission& submission) {
    GradeRow row{{"file", submission.name}};
    row.update(outcome_of(submission));
    return row;
  }

 private:
  GradeRow outcome_of(const Submission& submission) {
    const auto failure = [&](FindingKind kind, const std::string& why) {
      return grade_json(check_.failure({.kind = kind,
                                        .file = std::filesystem::path(submission.path).filename(),
                                        .message = why}));
    };
    if (!submission.problem.empty())
      return failure(FindingKind::Error, "cannot be listed: " + submission.problem);
    if (!child_) start();
    try {
      return GradeRow::parse(
          child_->ask({submission.path}, std::chrono::seconds(arguments_.timeout_s)).bytes);
    } catch (const ChildError& error) {
      child_.reset();
      if (error.kind != ChildError::Kind::TimedOut) {
        return failure(FindingKind::Error, std::string("the check ") + error.what());
      }
      return failure(FindingKind::Timeout, "the check did not end in " +
                                               std::to_string(arguments_.timeout_s) +
                                               " s; --timeout allows more");
    }
  }

  void start() {
    std::string words;
    for (const std::string& word : arguments_.words) words.append(word).push_back('\0');
    child_.emplace(grader_role).ask({words}, std::chrono::hours(24));
  }

  const Arguments& arguments_;
  const KernelCheck& check_;
  std::optional<Child> child_;
};

std::vector<GradeRow> grade_all(const Arguments& arguments, const KernelCheck& check,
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
  GradeRow cells{
      {"file", row["file"]},
      {"passed", row["passed"]},
      {"verdict", first.value("kind", "pass")},
      {"sizes_passed", std::count_if(row["sizes"].begin(), row["sizes"].end(), is_passed)},
      {"sizes", row["sizes"].size()},
      {"faults", row["faults"].size()},
      {"advice", row["advice"].size()}};
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    cells[budgets[i].text().name] =
        row["budgets"].empty() ? GradeRow() : row["budgets"][i]["spent"];
  }
  cells["line"] = first.value("line", 0) > 0 ? first["line"] : GradeRow();
  cells["message"] = first.value("message", "");
  return cells;
}

std::string grades_csv(const std::vector<GradeRow>& rows, const std::vector<Budget>& budgets) {
  GradeRow table = GradeRow::array();
  for (const GradeRow& row : rows) table.push_back(flattened(row, budgets));
  return csv_text(table);
}

std::string grades_table(const std::vector<GradeRow>& rows) {
  std::vector<std::vector<std::string>> lines;
  for (const GradeRow& row : rows) {
    const GradeRow cells = flattened(row, {});
    const std::string where = cells["line"].is_null() ? "" : "line " + cells["line"].dump() + ": ";
    lines.push_back({printable(cells["file"].get<std::string>()),
                     cells["verdict"].get<std::string>(),
                     printable(where + cells["message"].get<std::string>())});
  }
  return table_text(lines, 3);
}

Grade grade_file(const KernelCheck& check, Setup setup, const std::string& path) {
  setup.kernel.path = path;
  const auto failure = [&](const std::string& why) {
    return check.failure({.kind = FindingKind::Error,
                          .file = std::filesystem::path(path).filename(),
                          .message = why});
  };
  try {
    return check.check(setup);
  } catch (const std::bad_alloc&) {
    return failure("this machine has too little free memory to check it");
  } catch (const std::exception& error) {
    return failure(error.what());
  }
}

}  // namespace

bool run_grading(const Arguments& arguments) {
  const KernelCheck check(arguments, false);
  const std::vector<GradeRow> rows =
      grade_all(arguments, check, list_submissions(arguments.submissions, check.answer_path()));
  const auto passes =
      std::ranges::count_if(rows, [](const GradeRow& row) { return row["passed"] == true; });
  if (arguments.json) {
    const GradeRow expect = arguments.expect.empty() ? GradeRow() : GradeRow(arguments.expect);
    std::cout << json_text({{"expect", expect}, {"results", rows}}) << '\n';
  } else {
    std::cout << (arguments.csv ? grades_csv(rows, check.budgets()) : grades_table(rows));
  }
  std::cout.flush();
  std::cerr << passes << " of " << rows.size() << " passed\n";
  return passes < std::ssize(rows);
}

int serve_grader() {
  const std::optional<Message> first = next_request();
  if (!first) return 0;
  std::vector<std::string> words;
  for (std::size_t at = 0; at < first->bytes.size(); at += words.back().size() + 1) {
    words.emplace_back(&first->bytes[at]);
  }
  const Arguments arguments = parse_arguments(words);
  const KernelCheck check(arguments, true);
  answer_request({});
  while (const std::optional<Message> request = next_request()) {
    answer_request(
        {json_text(grade_json(grade_file(check, arguments.scene.setup, request->bytes)), -1)});
  }
  return 0;
}

}  // namespace wg
