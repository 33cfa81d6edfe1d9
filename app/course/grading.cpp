#include "course/grading.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "course/shared_data.hpp"
#include "course/sizes.hpp"
#include "course/submission.hpp"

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
std::optional<Finding> fault_on_sight(const Exercise& exercise, const Job& job, const Job& answer) {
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
  const auto launch_fault = [&](const std::string& message) {
    return Finding{.kind = FindingKind::Launch,
                   .file = job.family(),
                   .line = job.plan.signature(0).start.line,
                   .column = 1,
                   .message = message};
  };
  // Such blocks divide every size, so no size could show a missing guard.
  const auto has_lone_threads = [](const Job& each) {
    return std::ranges::all_of(each.plan.launches,
                               [](const Launch& launch) { return launch.block.count() == 1; });
  };
  if (exercise.sets_a_task() && has_lone_threads(job) && !has_lone_threads(answer)) {
    return launch_fault(
        "Its blocks have one thread each, which avoids what the exercise is about. Use blocks of " +
        to_text(answer.plan.launches.front().block) + ", or another size of more than one thread.");
  }
  // Each block has an allowance, but a grid of billions would still take days.
  double needed = std::max(threads_in(answer), 16384.0);
  for (const Buffer& buffer : answer.plan.buffers) {
    needed = std::max(needed, static_cast<double>(buffer.count()));
  }
  if (!job.plan.refusal.empty() || threads_in(job) <= 1024 * needed) return {};
  return launch_fault("It launches " + significant(threads_in(job)) +
                      " threads, over 1024 for each element of the data, so it was not run.");
}

bool has_no_fault(const JobPtr& job, const std::stop_token& stop) {
  bool is_sound = false;
  check_job(job, {}, [&](const Checked& latest) { is_sound = latest.faults.empty(); }, {stop});
  return is_sound;
}

bool ends_grading(const Finding& fault) {
  return fault.kind == FindingKind::Compile || fault.kind == FindingKind::Timeout ||
         fault.kind == FindingKind::Endless || fault.kind == FindingKind::Unsupported;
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
  const auto file = std::make_shared<KernelFile>(*kernel_file_of(given, Purpose::Trace));
  file->directives.is_compared = true;
  const auto add_answer = [&] {
    const PicturePtr picture = make_picture(picture_request(given, *file, Purpose::Trace));
    const JobPtr job = make_job(given, file, picture, {Purpose::Trace}, stop);
    if (job) require_result(*job, stop);
    answers_.push_back(job);
  };
  if (!exercise_->goal.empty() && !given.source.pattern) given.source.pattern = exercise_pattern;
  add_answer();
  if (!answer()) return;
  if (exercise_->sets_a_task()) answers_work_ = measure_work(answer()->plan, stop);
  if (exercise_->sizes.empty()) {
    const JobPtr awkward = job_at_awkward_size(*answer(), stop);
    if (awkward && has_no_fault(awkward, stop)) answers_.push_back(awkward);
  }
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
  std::vector<KernelFile> files;
  try {
    files = files_to_grade(*exercise_, *answer(), submission, control.stop);
  } catch (const KernelError& error) {
    Grade grade = ungraded();
    grade.sizes.front().passed = false;
    grade.faults = findings_of(error);
    return grade;
  }
  Grade grade = grade_sizes(submission, files.front(), control);
  if (!grade.passed() && files.size() > 1) {
    Grade other = grade_sizes(submission, files.back(), control);
    if (other.passed()) grade = std::move(other);
  }
  if (exercise_->sets_a_task() && grade.job && grade.sizes.front().passed == true)
    grade_work(grade, control.stop);
  return grade;
}

Grade Grader::grade_sizes(const Setup& submission, const KernelFile& file,
                          const RunControl& control) const {
  Grade grade = ungraded();
  for (std::size_t i = 0; i < answers_.size() && !control.stop.stop_requested(); ++i) {
    Checked checked;
    try {
      const auto [job, pairing] =
          job_on_data_of(*answers_[i], submission, file, OtherPointers::GetNoPicture, control.stop);
      if (!job) break;
      grade.pairing = pairing;
      if (const auto fault = fault_on_sight(*exercise_, *job, *answers_[i])) {
        checked = {job, {*fault}};
      } else {
        check_job(
            job, {answers_[i], pairing}, [&](Checked latest) { checked = std::move(latest); },
            control);
      }
    } catch (const KernelError& error) {
      checked.faults = findings_of(error);
    }
    grade.sizes[i].passed = checked.faults.empty();
    const bool ends = std::ranges::any_of(checked.faults, ends_grading);
    if (i == 0) {
      grade.job = checked.job;
      grade.advice = std::move(checked.advice);
    } else {
      say_size(grade.sizes[i].size, checked.faults);
    }
    if (grade.faults.empty()) grade.faults = std::move(checked.faults);
    if (ends) break;
  }
  return grade;
}

void Grader::grade_work(Grade& grade, const std::stop_token& stop) const {
  const Job& job = *grade.job;
  const ThreadWork work = measure_work(job.plan, stop);
  if (!exercise_->budgets.empty())
    grade.spending = measure_spending(job, exercise_->budgets, work, stop);
  const std::size_t before = grade.faults.size();
  for (const Spending& spending : grade.spending) {
    if (spending.is_over()) grade.faults.push_back(finding_of(spending, job));
  }
  if (grade.faults.size() > before) return;
  if (const auto serial = fault_of_serial_work(job, work, answers_work_))
    grade.faults.push_back(*serial);
}

}  // namespace wg
