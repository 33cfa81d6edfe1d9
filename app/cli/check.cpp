#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/grading_flags.hpp"
#include "cli/progress_bar.hpp"
#include "core/text.hpp"
#include "course/reports.hpp"

namespace wg {
namespace {

/// Lines that say which kernel and which parameters stood for the answer's, where that is not
/// plain.
std::string pairing_text(const Grade& grade) {
  std::string text;
  for (const auto& [theirs, own] : grade.pairing) {
    if (own != theirs)
      text += fmt::format("{}`{}` for `{}`", text.empty() ? "" : ", ", own, theirs);
  }
  if (!text.empty())
    text = "The parameters were matched with the answer's like this: " + text + ".\n";
  if (!grade.job || grade.pairing.empty() || grade.job->plan.programs.front()->kernels.size() == 1)
    return text;
  return "The kernel `" + grade.job->name() + "` was graded.\n" + text;
}

std::string cases_summary(const Grade& grade) {
  std::string text;
  for (const CaseVerdict& each : grade.cases) {
    if (!each.passed.has_value()) continue;
    text += fmt::format("{}  {}\n", *each.passed ? "passed" : "FAILED", printable(each.name));
    for (const Spending& spending : each.spending) {
      if (!spending.is_over()) text += "        " + spending.text() + "\n";
    }
  }
  return text + fmt::format("{} against {}, and {} of {} points",
                            counts_text(grade.faults.size(), grade.advice.size()),
                            printable(grade.expected), significant(grade.points()),
                            significant(grade.most_points));
}

std::string summary_of(const Grade& grade) {
  if (!grade.cases.empty()) return cases_summary(grade);
  std::string text = counts_text(grade.faults.size(), grade.advice.size());
  if (!grade.job) return text;
  const char* joint = " at ";
  for (const SizeVerdict& each : grade.sizes) {
    if (each.passed.has_value()) text.append(std::exchange(joint, ", ")).append(to_text(each.size));
  }
  text += " in blocks of " + to_text(grade.job->plan.launches.back().block);
  if (!grade.expected.empty()) text += ", against " + grade.expected;
  for (const Spending& spending : grade.spending) {
    if (!spending.is_over()) text.append("\n").append(spending.text());
  }
  return text;
}

}  // namespace

bool run_check(const Arguments& arguments) {
  if (!arguments.submissions.empty()) return run_grading(arguments);
  if (arguments.program.is_given()) return run_program_check(arguments);
  if (!arguments.why_kernel_file.empty()) {
    warn("checking " +
         printable(std::filesystem::path(arguments.scene.setup.kernel.path).filename().string()) +
         " as a kernel file, because " + arguments.why_kernel_file);
  }
  const Grade grade = check_of(arguments).check(arguments.scene.setup, {arguments.more_sources},
                                                {.progress = ProgressBar().listener()});
  if (arguments.json) {
    nlohmann::ordered_json json = grade_json(grade);
    json["checked_as"] = grade.cases.empty() ? "kernel" : "program";
    std::cout << json_text(json) << '\n';
    return !grade.passed();
  }
  for (const Finding& fault : grade.faults)
    std::cout << (grade.cases.empty() ? to_text(fault) : printable(to_text(fault))) << '\n';
  for (const Finding& advice : grade.advice) std::cout << to_text(advice) << '\n';
  if (grade.coverage) std::cerr << to_text(*grade.coverage) << '\n';
  std::cerr << pairing_text(grade) << summary_of(grade) << '\n';
  return !grade.passed();
}

}  // namespace wg
