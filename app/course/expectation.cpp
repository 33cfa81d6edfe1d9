#include "course/expectation.hpp"

#include "core/text.hpp"
#include "course/kernel_answers.hpp"
#include "course/output_text.hpp"
#include "filters/registry.hpp"

namespace wg {

namespace {

Expectation expectation_of_answer(const Job& job, const Exercise& exercise,
                                  const std::stop_token& stop) {
  const Setup setup{.kernel = exercise.answer, .params = job.setup.params};
  KernelFile file = *kernel_file_of(setup, job.options.purpose);
  const std::optional<Leader> leader = leader_of(std::make_shared<Job>(job), stop);
  if (!leader) return {};
  choose_kernel_like(*leader, file, stop);
  const Follower answer =
      job_on_data_of(*leader, setup, std::move(file), OtherPointers::KeepTheirData, stop);
  Expectation expected{answer.job};
  for (const auto& [own, theirs] : answer.pairing) expected.names[theirs] = own;
  return expected;
}

bool has_same_data(const Job& job, const Job& answer) {
  const auto is_given = [&](const Binding& theirs) {
    const auto own = std::ranges::find(job.plan.bindings, theirs.name, &Binding::name);
    if (theirs.buffer < 0) {
      return own == job.plan.bindings.end() || !own->number || !theirs.number ||
             own->number->value == theirs.number->value;
    }
    if (own == job.plan.bindings.end() || own->buffer < 0) return false;
    const ContentsPtr& mine = job.plan.buffers[own->buffer].contents;
    const ContentsPtr& given = answer.plan.buffers[theirs.buffer].contents;
    return !given || (mine && std::ranges::equal(mine->bytes(), given->bytes()));
  };
  return job.problem.size == answer.problem.size &&
         std::ranges::all_of(answer.plan.bindings, is_given);
}

/// A students' copy knows what is right only for its own data.
Expectation saved_expectation(const Job& job, const Exercise& exercise) {
  for (const KernelAnswer& answer : load_kernel_answers(exercise).at_sizes) {
    if (!has_same_data(job, *answer.job)) continue;
    Expectation expected{.job = answer.job, .results = answer.results};
    for (const Binding& each : answer.job->plan.bindings) expected.names[each.name] = each.name;
    return expected;
  }
  return {};
}

}  // namespace

JobPtr filter_job_for(const Job& job, const std::string& name, const Params& params) {
  const Filter* filter = find_filter(lower_case(name));
  if (filter == nullptr) return nullptr;
  Setup setup{.filter = filter->name, .params = params, .engine = EngineChoice::Cpu};
  // The kernel's own radius or window, say, is the filter's.
  for (const ParamSpec& spec : filter->params) {
    const auto own = std::ranges::find(job.plan.bindings, spec.name, &Binding::name);
    if (own == job.plan.bindings.end() || !own->number) continue;
    const double value = std::clamp(own->number->value, spec.min, spec.max);
    if (std::holds_alternative<double>(spec.initial)) setup.params.values[spec.name] = value;
    if (std::holds_alternative<int>(spec.initial)) {
      setup.params.values[spec.name] = static_cast<int>(value) | (spec.odd ? 1 : 0);
    }
  }
  const bool floats = filter->has_floats && is_real(job.plan.result_buffer().element.scalar);
  return make_job(setup, kernel_file_of(setup, Purpose::Render), job.picture,
                  {Purpose::Render, floats ? Output::Floats : Output::Pixels});
}

Expectation own_expectation(const Job& job, const std::stop_token& stop) {
  if (!job.origin.file) return {};
  const Directives& lines = job.origin.file->directives;
  const auto line = lines.notes.find("expect");
  if (line == lines.notes.end()) return {};
  const std::string& name = line->second.value;
  if (JobPtr filter = filter_job_for(job, name, job.setup.params)) return {filter};
  const std::string path = (job.origin.file->folder / name).string();
  if (names_a_data_file(name)) return {.numbers = read_number_file(path)};
  if (const ExercisePtr exercise = find_exercise(is_kernel_path(name) ? path : name)) {
    if (exercise->is_program())
      throw lines.error(line->second.line, "expect", "that exercise is for a whole program");
    return exercise->has_answer ? expectation_of_answer(job, *exercise, stop)
                                : saved_expectation(job, *exercise);
  }
  std::vector<std::string> allowed = names_of(all_filters());
  allowed.insert(allowed.end(), {"an exercise", "a .cu file", "a file of numbers"});
  throw lines.error(line->second.line, "expect", "use " + either(allowed));
}

}  // namespace wg
