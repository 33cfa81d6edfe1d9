#include "course/grading.hpp"

#include <algorithm>

#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "course/expectation.hpp"

namespace wg {
namespace {

double threads_in(const Job& job) {
  double threads = 0;
  for (const Launch& launch : job.plan.launches) {
    threads += static_cast<double>(launch.grid.count()) * static_cast<double>(launch.block.count());
  }
  return threads;
}

/// What is wrong with a submission before it runs.
std::optional<Finding> fault_on_sight(const Job& job, const Job& answer) {
  const std::vector<SourceFile>& files = job.plan.programs.front()->files;
  const auto is_the_answer = [&](const SourceFile& file) {
    std::error_code ignored;
    return std::filesystem::equivalent(job.origin.file->folder / file.name,
                                       answer.setup.kernel.path, ignored);
  };
  if (std::any_of(files.begin() + 1, files.end(), is_the_answer)) {
    return Finding{
        .kind = FindingKind::Compile, .file = job.family(), .message = "It includes the answer."};
  }
  // Each block has an allowance, but a grid of billions would still take days.
  double needed = std::max(threads_in(answer), 16384.0);
  for (const Buffer& buffer : answer.plan.buffers) {
    needed = std::max(needed, static_cast<double>(buffer.count()));
  }
  if (!job.plan.refusal.empty() || threads_in(job) <= 1024 * needed) return {};
  return Finding{.kind = FindingKind::Launch,
                 .file = job.family(),
                 .line = job.plan.signature(0).start.line,
                 .column = 1,
                 .message = "It launches " + significant(threads_in(job)) +
                            " threads, over 1024 for each element of the data, so it was not run."};
}

Checked check_against(const JobPtr& answer, const Setup& submission, const RunControl& control) {
  Checked checked;
  try {
    const JobPtr job = job_on_data_of(*answer, submission, control.stop);
    if (!job) return checked;
    if (const auto fault = fault_on_sight(*job, *answer)) return {job, {*fault}};
    check_job(job, answer, [&](Checked latest) { checked = std::move(latest); }, control);
  } catch (const KernelError& error) {
    checked.faults = findings_of(error);
  }
  return checked;
}

bool ends_grading(const Finding& fault) {
  return fault.kind == FindingKind::Compile || fault.kind == FindingKind::Endless ||
         fault.kind == FindingKind::Unsupported;
}

}  // namespace

Grader::Grader(ExercisePtr exercise, Setup given, const std::stop_token& stop)
    : exercise_(std::move(exercise)) {
  Overrides lines = given.kernel.overrides;
  std::erase_if(lines, [](const auto& line) {
    return !line.first.starts_with("arg ") && line.first != "size";
  });
  given.block.reset();
  given.kernel = {exercise_->answer.path, exercise_->answer.text, lines};
  const KernelFilePtr file = kernel_file_of(given, Purpose::Trace);
  const auto add_answer = [&] {
    const PicturePtr picture = make_picture(picture_request(given, *file, Purpose::Trace));
    const JobPtr job = make_job(given, file, picture, {Purpose::Trace}, stop);
    if (job) expected_result(*job, stop);
    answers_.push_back(job);
  };
  add_answer();
  for (const Extent size : exercise_->sizes) {
    // A gradient would hide many a wrong index: the mean of its neighbours is the pixel itself.
    given.source = {.pattern = Pattern::Noise, .size = size};
    add_answer();
  }
}

Grade Grader::ungraded() const {
  Grade grade{.expected = exercise_->is_built_in ? exercise_->name : answer()->family()};
  for (const JobPtr& each : answers_) grade.sizes.push_back({each->problem.size});
  return grade;
}

Grade Grader::grade(const Setup& submission, const RunControl& control) const {
  Grade grade = ungraded();
  try {
    grade_sizes(submission, control, grade);
  } catch (const KernelError& error) {
    grade.faults = findings_of(error);
  }
  if (exercise_->budgets.empty() || !grade.job || grade.sizes.front().passed != true) return grade;
  grade.spending = measure_spending(*grade.job, exercise_->budgets, control.stop);
  for (const Spending& spending : grade.spending) {
    if (spending.is_over()) grade.faults.push_back(finding_of(spending, *grade.job));
  }
  return grade;
}

void Grader::grade_sizes(Setup submission, const RunControl& control, Grade& grade) const {
  KernelChoice& kernel = submission.kernel;
  kernel.is_graded = true;
  const std::filesystem::path path = kernel.path;
  kernel.text =
      text_to_grade(*exercise_, kernel.text ? source_from_bytes(path.filename(), *kernel.text)
                                            : read_source_file(path));
  for (std::size_t i = 0; i < answers_.size() && !control.stop.stop_requested(); ++i) {
    Checked checked = check_against(answers_[i], submission, control);
    grade.sizes[i].passed = checked.faults.empty();
    const bool ends = std::ranges::any_of(checked.faults, ends_grading);
    if (i == 0) {
      grade.job = checked.job;
      grade.advice = std::move(checked.advice);
    } else {
      const std::string where = "At " + to_text(grade.sizes[i].size) + ": ";
      for (Finding& fault : checked.faults) fault.message.insert(0, where);
    }
    if (grade.faults.empty()) grade.faults = std::move(checked.faults);
    if (ends) return;
  }
}

}  // namespace wg
