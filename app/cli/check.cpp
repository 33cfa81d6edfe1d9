#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/kernel_check.hpp"
#include "cli/progress_bar.hpp"
#include "core/text.hpp"

namespace wg {
namespace {

std::string summary_of(const Grade& grade) {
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
         printable(std::filesystem::path(arguments.scene.setup.kernel.path).filename()) +
         " as a kernel file, because " + arguments.why_kernel_file);
  }
  const Grade grade = KernelCheck(arguments, false)
                          .check(arguments.scene.setup, {.progress = ProgressBar().listener()});
  if (arguments.json) {
    nlohmann::ordered_json json = grade_json(grade);
    json["checked_as"] = "kernel";
    std::cout << json_text(json) << '\n';
    return !grade.passed();
  }
  for (const Finding& fault : grade.faults) std::cout << to_text(fault) << '\n';
  for (const Finding& advice : grade.advice) std::cout << to_text(advice) << '\n';
  std::cerr << pairing_text(grade) << summary_of(grade) << '\n';
  return !grade.passed();
}

}  // namespace wg
