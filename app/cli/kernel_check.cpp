#include "cli/kernel_check.hpp"

#include <nlohmann/json.hpp>

#include "cli/common.hpp"
#include "core/text.hpp"
#include "course/expectation.hpp"
#include "filters/registry.hpp"

namespace wg {
namespace {

nlohmann::ordered_json findings_json(const std::vector<Finding>& findings) {
  using Json = nlohmann::ordered_json;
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

}  // namespace

KernelCheck::KernelCheck(const Arguments& arguments, bool quiet)
    : expect_(arguments.expect), quiet_(quiet) {
  if (expect_.empty() || find_filter(lower_case(expect_)) != nullptr) return;
  const ExercisePtr exercise = find_exercise(expect_);
  if (!exercise) {
    throw UsageError("--expect: use a .cu file, an exercise that warpglass exercises lists, or " +
                     ("one of the filters " + either(names_of(all_filters()))));
  }
  const Job& answer = *grader_.emplace(exercise, arguments.scene.setup).answer();
  if (!quiet) load_job(answer.setup, {answer.origin.file, answer.picture}, answer.options);
}

Grade KernelCheck::check(const Setup& setup, const RunControl& control) const {
  try {
    return grader_ && setup.has_kernel() ? grader_->grade(setup, control)
                                         : check_on_own_data(setup, control);
  } catch (const KernelError& error) {
    return {findings_of(error)};
  }
}

Grade KernelCheck::check_on_own_data(const Setup& setup, const RunControl& control) const {
  JobPtr expected = grader_ ? grader_->answer() : nullptr;
  const Inputs inputs = expected ? Inputs{kernel_file_of(setup, Purpose::Trace), expected->picture}
                                 : load_inputs(setup, Purpose::Trace);
  const JobPtr job = quiet_ ? make_job(setup, inputs.file, inputs.picture, {Purpose::Trace})
                            : load_job(setup, inputs, {Purpose::Trace}, false);
  if (!expected && !expect_.empty()) expected = filter_job_for(*job, expect_);
  Checked checked;
  check_job(
      job, expected ? expected : own_expectation(*job, control.stop),
      [&](Checked latest) { checked = std::move(latest); }, control);
  return {checked.faults,
          checked.advice,
          job,
          checked.expected,
          {{job->problem.size, checked.faults.empty()}}};
}

Grade KernelCheck::failure(Finding fault) const {
  Grade grade = grader_ ? grader_->ungraded() : Grade{};
  grade.faults = {std::move(fault)};
  return grade;
}

std::vector<Budget> KernelCheck::budgets() const {
  return grader_ ? grader_->exercise()->budgets : std::vector<Budget>();
}

std::string KernelCheck::answer_path() const {
  return is_kernel_path(expect_) ? expect_ : "";
}

nlohmann::ordered_json grade_json(const Grade& grade) {
  using Json = nlohmann::ordered_json;
  Json sizes = Json::array();
  for (const auto& [size, passed] : grade.sizes) {
    sizes.push_back({{"size", to_text(size)}, {"passed", passed ? Json(*passed) : Json()}});
  }
  Json budgets = Json::array();
  for (const Spending& each : grade.spending) {
    budgets.push_back({{"name", each.budget.text().name},
                       {"most", each.budget.most},
                       {"spent", each.spent},
                       {"passed", !each.is_over()}});
  }
  return {{"passed", grade.passed()},
          {"faults", findings_json(grade.faults)},
          {"advice", findings_json(grade.advice)},
          {"sizes", sizes},
          {"budgets", budgets}};
}

}  // namespace wg
