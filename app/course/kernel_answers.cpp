#include "course/kernel_answers.hpp"

#include "course/sizes.hpp"

namespace wg {
namespace {

bool has_no_fault(const JobPtr& job, const std::stop_token& stop) {
  bool is_sound = false;
  check_job(job, {}, [&](const Checked& latest) { is_sound = latest.faults.empty(); }, {stop});
  return is_sound;
}

}  // namespace

KernelAnswers run_kernel_answers(const Exercise& exercise, Setup given,
                                 const std::stop_token& stop) {
  Overrides lines = given.kernel.overrides;
  std::erase_if(lines, [](const auto& line) {
    return !line.first.starts_with("arg ") && line.first != "size";
  });
  given.block.reset();
  given.kernel = {exercise.answer.path, exercise.answer.text, lines};
  const auto file = std::make_shared<KernelFile>(*kernel_file_of(given, Purpose::Trace));
  file->directives.is_compared = true;
  KernelAnswers answers;
  const auto add = [&](const JobPtr& job) {
    if (const std::optional<Leader> leader = job ? leader_of(job, stop) : std::nullopt) {
      answers.at_sizes.push_back(
          {*leader, std::make_shared<ExpectedResults>(results_of_answer(*job, stop))});
    }
  };
  const auto add_given = [&] {
    const PicturePtr picture = make_picture(picture_request(given, *file, Purpose::Trace));
    add(make_job(given, file, picture, {Purpose::Trace}, stop));
  };
  if (!exercise.goal.empty() && !given.source.pattern) given.source.pattern = exercise_pattern;
  add_given();
  if (stop.stop_requested()) return {};
  const JobPtr first = answers.at_sizes.front().job;
  if (exercise.sets_a_task()) answers.work = measure_work(first->plan, stop);
  if (exercise.sizes.empty()) {
    const JobPtr awkward = job_at_awkward_size(*first, stop);
    if (awkward && has_no_fault(awkward, stop)) add(awkward);
  }
  for (const auto* sizes : {&exercise.sizes, &exercise.hidden_sizes}) {
    for (const Extent size : *sizes) {
      // A gradient would hide many a wrong index: the mean of its neighbours is the pixel itself.
      given.source = {.pattern = Pattern::Noise, .size = size};
      add_given();
    }
  }
  return stop.stop_requested() ? KernelAnswers{} : answers;
}

}  // namespace wg
