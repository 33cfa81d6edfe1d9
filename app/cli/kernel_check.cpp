#include "cli/kernel_check.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/common.hpp"
#include "core/text.hpp"
#include "course/sizes.hpp"
#include "course/submission.hpp"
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

Grade KernelCheck::check_on_own_data(Setup setup, const RunControl& control) const {
  const Filter* filter = find_filter(lower_case(expect_));
  Inputs inputs;
  if (filter != nullptr && setup.has_kernel()) {
    inputs.file = file_to_grade(*filter, setup);
    inputs.picture =
        make_picture(picture_request(setup, *inputs.file, Purpose::Trace), {machine_limits()});
  } else {
    inputs = grader_ ? Inputs{kernel_file_of(setup, Purpose::Trace), grader_->answer()->picture}
                     : load_inputs(setup, Purpose::Trace);
  }
  // Under `--expect` the kernel may not have a parameter of the filter's, but it is in use.
  const Params params = setup.params;
  if (filter != nullptr && filter_of(*inputs.file) == nullptr) setup.params = {};
  const JobPtr job = quiet_ ? make_job(setup, inputs.file, inputs.picture, {Purpose::Trace})
                            : load_job(setup, inputs, {Purpose::Trace}, false);
  const auto expected = [&](const Job& at_size, const std::stop_token& stop) {
    if (filter != nullptr) return Expectation{filter_job_for(at_size, filter->name, params)};
    return grader_ ? Expectation{grader_->answer()} : own_expectation(at_size, stop);
  };
  Checked checked;
  const auto keep = [&](Checked latest) { checked = std::move(latest); };
  grader_ ? check_job(job, expected(*job, {}), keep, control)
          : check_kernel(job, keep, control, expected);
  Grade grade{checked.faults,
              checked.advice,
              job,
              checked.expected,
              {{job->problem.size, checked.faults.empty() || checked.other_size}}};
  if (checked.other_size) grade.sizes.push_back({*checked.other_size, checked.faults.empty()});
  return grade;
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
          {"budgets", budgets},
          {"pairing", grade.pairing}};
}

std::string pairing_text(const Grade& grade) {
  std::string text;
  for (const auto& [theirs, own] : grade.pairing) {
    if (own != theirs)
      text += fmt::format("{}`{}` for `{}`", text.empty() ? "" : ", ", own, theirs);
  }
  if (!text.empty()) text = "The answer's parameters were paired so: " + text + ".\n";
  if (!grade.job || grade.pairing.empty() || grade.job->plan.programs.front()->kernels.size() == 1)
    return text;
  return "The kernel `" + grade.job->name() + "` was graded.\n" + text;
}

}  // namespace wg
