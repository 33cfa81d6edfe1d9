#include "course/kernel_grading.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "course/kernel_submission.hpp"
#include "course/sizes.hpp"
#include "course/submissions.hpp"
#include "course/supplied_files.hpp"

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
std::optional<Finding> fault_on_sight(const Exercise& exercise, const Job& job, const Job& answer,
                                      const SubmissionForm& form) {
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
  const auto is_anothers = [&](const SourceFile& file) {
    const KernelFile& own = *job.origin.file;
    return form.is_among_others && !is_shared_header(file.name) &&
           std::ranges::count(own.headers, file.name, &SourceFile::name) == 0 &&
           is_file_below(own.folder / file.name, own.folder);
  };
  if (std::any_of(files.begin() + 1, files.end(), is_anothers)) {
    return Finding{.kind = FindingKind::Compile,
                   .file = job.family(),
                   .message = "It includes a file that is not part of this submission."};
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

bool ends_grading(const Finding& fault) {
  return fault.kind == FindingKind::Compile || fault.kind == FindingKind::Timeout ||
         fault.kind == FindingKind::Endless || fault.kind == FindingKind::Unsupported;
}

Grade grade_sizes(const Exercise& exercise, const KernelAnswers& answers, const Setup& submission,
                  const KernelFile& file, const SubmissionForm& form, const RunControl& control) {
  Grade grade = ungraded_kernel(exercise, answers);
  for (std::size_t i = 0; i < answers.at_sizes.size() && !control.stop.stop_requested(); ++i) {
    const KernelAnswer& answer = answers.at_sizes[i];
    Checked checked;
    try {
      const auto [job, pairing] =
          job_on_data_of(answer, submission, file, OtherPointers::GetNoPicture, control.stop);
      if (!job) break;
      grade.pairing = pairing;
      if (const auto fault = fault_on_sight(exercise, *job, *answer.job, form)) {
        checked = {job, {*fault}};
      } else {
        check_job(
            job, {answer.job, pairing, answer.results},
            [&](Checked latest) { checked = std::move(latest); }, control);
      }
    } catch (const KernelError& error) {
      checked.faults = findings_of(error);
    }
    grade.sizes[i].passed = checked.faults.empty();
    if (checked.coverage) grade.coverage = checked.coverage;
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

void grade_work(const Exercise& exercise, const ThreadWork& of_answer, Grade& grade,
                const std::stop_token& stop) {
  const Job& job = *grade.job;
  const ThreadWork work = measure_work(job.plan, stop);
  if (!exercise.budgets.empty())
    grade.spending = measure_spending(job, exercise.budgets, work, stop);
  const std::size_t before = grade.faults.size();
  for (const Spending& spending : grade.spending) {
    if (spending.is_over()) grade.faults.push_back(finding_of(spending, job.plan));
  }
  if (grade.faults.size() > before) return;
  if (const auto serial = fault_of_serial_work(job.plan, work, of_answer))
    grade.faults.push_back(*serial);
}

}  // namespace

Grade ungraded_kernel(const Exercise& exercise, const KernelAnswers& answers) {
  Grade grade{.expected = exercise.is_built_in ? exercise.name : exercise.file_name(),
              .most_points = exercise.points};
  for (const KernelAnswer& each : answers.at_sizes) grade.sizes.push_back({each.job->problem.size});
  return grade;
}

Grade grade_kernel(const Exercise& exercise, const KernelAnswers& answers, const Setup& submission,
                   const SubmissionForm& form, const RunControl& control) {
  std::vector<KernelFile> files;
  try {
    files = files_to_grade(exercise, answers.at_sizes.front(), submission, control.stop);
  } catch (const KernelError& error) {
    Grade grade = ungraded_kernel(exercise, answers);
    grade.sizes.front().passed = false;
    grade.faults = findings_of(error);
    return grade;
  }
  Grade grade = grade_sizes(exercise, answers, submission, files.front(), form, control);
  if (!grade.passed() && files.size() > 1) {
    Grade other = grade_sizes(exercise, answers, submission, files.back(), form, control);
    if (other.passed()) grade = std::move(other);
  }
  if (exercise.sets_a_task() && grade.job && grade.sizes.front().passed == true)
    grade_work(exercise, answers.work, grade, control.stop);
  return grade;
}

}  // namespace wg
