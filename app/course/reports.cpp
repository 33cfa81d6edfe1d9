#include "course/reports.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "course/prose.hpp"

namespace wg {
namespace {

using Json = nlohmann::ordered_json;

Json findings_json(const std::vector<Finding>& findings) {
  const auto place = [](const std::optional<Index3>& at) {
    return at ? Json{at->x, at->y, at->z} : Json();
  };
  const auto text = [](const std::string& words) { return words.empty() ? Json() : Json(words); };
  Json list = Json::array();
  for (const Finding& each : findings) {
    list.push_back({{"kind", kind_name(each.kind)},
                    {"file", each.file},
                    {"line", each.line},
                    {"column", each.column},
                    {"other_line", each.other_line > 0 ? Json(each.other_line) : Json()},
                    {"launch_line", each.launch_line > 0 ? Json(each.launch_line) : Json()},
                    {"buffer", text(each.buffer)},
                    {"block", place(each.block)},
                    {"thread", place(each.thread)},
                    {"count", each.count},
                    {"message", each.message},
                    {"cuda_reports", text(each.cuda_reports)}});
  }
  return list;
}

Json spending_json(const std::vector<Spending>& spending) {
  Json list = Json::array();
  for (const Spending& each : spending) {
    list.push_back({{"name", each.budget.text().name},
                    {"most", each.budget.most},
                    {"spent", each.spent},
                    {"passed", !each.is_over()}});
  }
  return list;
}

/// A line for each finding, as a compiler would print it.
std::string findings_text(const Json& findings, const char* indent = "") {
  std::string text;
  for (const Json& each : findings) {
    const int line = each["line"];
    text += fmt::format("{}{}{}: {}: {}\n", indent, each["file"].get<std::string>(),
                        line > 0 ? fmt::format(":{}", line) : "", each["kind"].get<std::string>(),
                        each["message"].get<std::string>());
  }
  return plain_text(text);
}

/// A case of a program, or a kernel as a whole.
struct ReportedTest {
  std::string name;
  bool is_hidden = false;
  double points = 0;
  double most_points = 0;
  Json faults;

  std::string verdict() const {
    return faults.empty() ? "pass" : faults.front()["kind"].get<std::string>();
  }
};

bool was_run(const GradeRow& row) {
  return !row["cases"].empty() && !row["cases"].front()["passed"].is_null();
}

std::vector<ReportedTest> tests_of(const GradeRow& row) {
  if (row["cases"].empty())
    return {{"kernel", false, row["points"], row["max_points"], row["faults"]}};
  std::vector<ReportedTest> tests;
  for (const Json& each : row["cases"]) {
    tests.push_back({plain_text(each["name"].get<std::string>()), each["hidden"], each["points"],
                     each["max_points"], was_run(row) ? each["faults"] : row["faults"]});
  }
  return tests;
}

std::string points_text(double points, double most) {
  return fmt::format("{} of {} point{}", significant(points, 6), significant(most, 6),
                     most == 1 ? "" : "s");
}

std::string advice_text(const GradeRow& row) {
  return row["advice"].empty()
             ? ""
             : "Advice, which costs no points:\n" + findings_text(row["advice"], "  ");
}

std::string feedback_on(const GradeRow& row) {
  std::string text = fmt::format("{}: {}\n\n", plain_text(row["file"].get<std::string>()),
                                 points_text(row["points"], row["max_points"]));
  if (!was_run(row))
    return text + (row["passed"] == true ? "Passed.\n" : findings_text(row["faults"])) +
           advice_text(row);
  for (const ReportedTest& test : tests_of(row)) {
    text += fmt::format("{}  {} ({})\n", test.faults.empty() ? "passed" : "FAILED", test.name,
                        points_text(test.points, test.most_points));
    if (test.faults.empty()) continue;
    text += test.is_hidden ? fmt::format("  This case is hidden. Its fault is of the kind `{}`.\n",
                                         test.verdict())
                           : findings_text(test.faults, "  ");
  }
  return text + advice_text(row);
}

/// A name that any system can have, and that no command takes for a flag.
std::string safe_file_name(const std::string& student) {
  constexpr std::size_t longest = 180;
  std::string name = plain_text(student.substr(0, longest));
  std::ranges::replace_if(
      name,
      [](char letter) {
        return std::string_view("/\\:*?\"<>|\n\t").find(letter) != std::string_view::npos;
      },
      '_');
  return name.empty() || name[0] == '.' || name[0] == '-' ? "_" + name : name;
}

}  // namespace

GradeRow grade_json(const Grade& grade) {
  const auto verdict = [](std::optional<bool> passed) { return passed ? Json(*passed) : Json(); };
  Json sizes = Json::array();
  for (const auto& [size, passed] : grade.sizes)
    sizes.push_back({{"size", to_text(size)}, {"passed", verdict(passed)}});
  Json cases = Json::array();
  for (const CaseVerdict& each : grade.cases) {
    cases.push_back({{"name", each.name},
                     {"hidden", each.is_hidden},
                     {"passed", verdict(each.passed)},
                     {"points", each.points()},
                     {"max_points", each.most_points},
                     {"faults", findings_json(each.faults)},
                     {"budgets", spending_json(each.spending)},
                     {"output", each.output}});
  }
  Json coverage;
  if (grade.coverage) {
    coverage = {{"blocks", grade.coverage->blocks},
                {"unoptimized_blocks", grade.coverage->unoptimized_blocks}};
  }
  return {{"passed", grade.passed()},
          {"faults", findings_json(grade.faults)},
          {"advice", findings_json(grade.advice)},
          {"sizes", sizes},
          {"budgets", spending_json(grade.spending)},
          {"pairing", grade.pairing},
          {"coverage", coverage},
          {"cases", cases},
          {"points", grade.points()},
          {"max_points", grade.most_points}};
}

std::string junit_xml(const std::vector<GradeRow>& rows, const std::string& title) {
  std::string suites;
  std::size_t all_tests = 0;
  std::size_t all_failures = 0;
  for (const GradeRow& row : rows) {
    const std::string file = markup_escaped(row["file"].get<std::string>());
    const std::vector<ReportedTest> tests = tests_of(row);
    std::string cases;
    std::size_t failures = 0;
    for (const ReportedTest& test : tests) {
      cases += fmt::format(R"(    <testcase classname="{}" name="{}">)", file,
                           markup_escaped(test.name));
      if (!test.faults.empty()) {
        ++failures;
        cases += fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", test.verdict(),
                             markup_escaped(test.faults.front()["message"].get<std::string>()),
                             markup_escaped(findings_text(test.faults)));
      }
      cases += "</testcase>\n";
    }
    suites += fmt::format(R"(  <testsuite name="{}" tests="{}" failures="{}" errors="0">
    <properties><property name="points" value="{}"/><property name="max_points" value="{}"/></properties>
{}  </testsuite>
)",
                          file, tests.size(), failures, row["points"].get<double>(),
                          row["max_points"].get<double>(), cases);
    all_tests += tests.size();
    all_failures += failures;
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{}" tests="{}" failures="{}" errors="0">
{}</testsuites>
)",
                     markup_escaped(title), all_tests, all_failures, suites);
}

GradeRow gradescope_json(const std::vector<GradeRow>& rows) {
  const GradeRow& best = *std::ranges::max_element(
      rows, {}, [](const GradeRow& row) { return row["points"].get<double>(); });
  Json tests = Json::array();
  for (const ReportedTest& test : tests_of(best)) {
    const bool keeps_secret = test.is_hidden && !test.faults.empty();
    tests.push_back({{"name", test.name},
                     {"score", test.points},
                     {"max_score", test.most_points},
                     {"status", test.faults.empty() ? "passed" : "failed"},
                     {"output", keeps_secret ? test.verdict() : findings_text(test.faults)},
                     {"visibility", test.is_hidden ? "after_published" : "visible"}});
  }
  return {{"score", best["points"]},      {"output", advice_text(best)}, {"output_format", "text"},
          {"test_output_format", "text"}, {"test_name_format", "text"},  {"tests", tests}};
}

std::map<std::string, std::string> feedback_files(const std::vector<GradeRow>& rows,
                                                  const std::string& title) {
  std::map<std::string, std::string> texts;  // by student
  for (const GradeRow& row : rows) {
    std::string& text = texts.try_emplace(row["student"], plain_text(title) + "\n").first->second;
    text += "\n" + feedback_on(row);
  }
  std::map<std::string, std::string> files;
  std::map<std::string, int> uses;  // some systems do not tell upper case from lower
  for (auto& [student, text] : texts) {
    const std::string name = safe_file_name(student);
    const int use = ++uses[lower_case(name)];
    files[fmt::format("{}.feedback{}.txt", name, use > 1 ? std::to_string(use) : "")] =
        std::move(text);
  }
  return files;
}

}  // namespace wg
